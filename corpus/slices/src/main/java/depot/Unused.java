package depot;

/** No test loads it, and its lines still count. */
public class Unused {
    public int twice(int value) {
        return 2 * value; // not-run
    }
}
