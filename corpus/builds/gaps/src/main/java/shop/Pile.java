package shop;

public class Pile {
    private final int[] weights = new int[4];
    private int size;

    public void push(int grams) {
        weights[size++] = grams;
    }

    public int peek() {
        return weights[size - 1];
    }

    /** It shows a weight, and spoils the test that it is called in. */
    public int pop() {
        return weights[--size];
    }

    public int size() {
        return size;
    }
}
