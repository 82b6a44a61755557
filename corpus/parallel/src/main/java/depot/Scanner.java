package depot;

public class Scanner {
    private int scans;

    public boolean scan() {
        scans++;
        return true;
    }

    public int getScans() {
        return scans;
    }
}
