package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SlotTest {
    private final Slot slot = new Slot();

    @Test
    void stamps() throws Exception {
        assertTrue(slot.stamp());
    }

    @Test
    void logsIn() throws Exception {
        assertTrue(slot.logIn());
    }

    @Test
    void signs() {
        assertTrue(slot.sign());
    }

    @Test
    void unlocks() {
        assertTrue(slot.unlock());
    }
}
