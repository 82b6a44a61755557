package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

public class CounterIT {
    @Test
    public void adds() {
        Counter counter = new Counter();
        counter.add(2);
        assertEquals(2, counter.count());
    }
}
