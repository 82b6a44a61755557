package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class AddTest {
    @Test
    public void adds() {
        Counter counter = new Counter();
        counter.add(2);
        assertEquals(2, counter.count());
    }

    @Test
    void keepsItsJvmArguments() {
        assertTrue(Boolean.getBoolean("shop.open"));
    }
}
