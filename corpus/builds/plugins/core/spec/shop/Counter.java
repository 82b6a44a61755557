package shop;

public class Counter {
    private int count;
    private int changes;
    private int largest;

    public void add(int amount) {
        count += Scale.of(amount);
        changes++;
        largest = Math.max(largest, amount);
    }

    public int count() {
        return count;
    }

    public int changes() {
        return changes;
    }

    public int largest() {
        return largest;
    }
}
