package chained;

public class Tally {
    private int count;

    public void add(int amount) {
        count += amount;
    }

    public int count() {
        return count;
    }
}
