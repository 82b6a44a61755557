package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

public class JUnit6Test {
    @Test
    public void adds() {
        Counter counter = new Counter();
        counter.reset();
        counter.add(2);
        assertEquals(2, counter.count());
    }
}
