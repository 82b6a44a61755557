package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.Test;

class NeighboursTest {
    @Test
    void keepsTheArgLine() {
        assertTrue(Boolean.getBoolean("shop.open"));
    }

    @Test
    void seesItsOwnOldAsm() {
        assertThrows(NoSuchFieldException.class, () -> org.objectweb.asm.Opcodes.class.getField("ASM9"));
    }

    @Test
    void spiesInline() {
        Counter counter = spy(new Counter());
        counter.add(3);
        verify(counter).add(3);
        assertEquals(3, counter.count());
    }
}
