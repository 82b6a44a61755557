package depot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.util.List;
import org.junit.jupiter.api.Test;

class TariffTest {
    private final Tariff tariff = new Tariff();

    @Test
    void computes() {
        assertEquals(3, tariff.zone("north"));
        assertThat(tariff.postage(500, true)).isEqualTo(10);
        assertEquals(9, tariff.heaviest(List.of(new int[] {4}, new int[] {9})));
        assertEquals(8, tariff.inBackground(150));
        assertEquals(-1, tariff.parse(" heavy "));
        assertThrows(IllegalArgumentException.class, () -> tariff.refuse(40_000));
        tariff.addZone("east");
        assertEquals(7, tariff.zone("east"));
        tariff.print("1 Quay Street");
    }

    @Test
    void overflowsTheStackAsItWouldUntraced() {
        assertThrows(StackOverflowError.class, () -> tariff.depth(0));
    }

    @Test
    void namesTheSourceOfANullAsItWouldUntraced() {
        String message = assertThrows(NullPointerException.class, () -> tariff.parse(null)).getMessage();
        assertTrue(message.contains("because \"text\" is null"), message);
    }

    @Test
    void letsGarbageGoAsItWouldUntraced() {
        Shelf shelf = new Shelf();
        WeakReference<Shelf> reference = new WeakReference<>(shelf);
        shelf = null;
        System.gc();
        assertEquals(null, reference.get());
    }
}
