package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class AddTest {
    @Test
    public void adds() {
        Counter counter = new Counter();
        counter.add(2);
        assertEquals(2, counter.count());
    }
}
