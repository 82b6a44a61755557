package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CounterTest {
    @Test
    public void adds() {
        assertEquals("true", System.getProperty("shop.open"));
        Counter counter = new Counter();
        counter.add(2);
        assertEquals(20, counter.count());
    }
}
