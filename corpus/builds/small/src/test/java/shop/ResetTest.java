package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class ResetTest {
    @Test
    public void resets() {
        Counter counter = new Counter();
        counter.add(1);
        counter.reset();
        assertEquals(0, counter.count());
    }
}
