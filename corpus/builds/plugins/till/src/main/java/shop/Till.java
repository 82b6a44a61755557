package shop;

public class Till {
    public Counter ring(int amount) {
        Counter counter = new Counter();
        counter.add(amount);
        return counter;
    }
}
