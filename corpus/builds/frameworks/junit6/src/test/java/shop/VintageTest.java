package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class VintageTest {
    @Test
    public void adds() {
        Counter counter = new Counter();
        counter.reset();
        counter.add(2);
        assertEquals(2, counter.count());
    }
}
