package shop;

public class Counter {
    private int count;
    private int changes;

    public void add(int amount) {
        count += amount;
        changes++;
    }

    public void reset() {
        count = 0;
    }

    public int count() {
        return count;
    }

    public int changes() {
        return changes;
    }
}
