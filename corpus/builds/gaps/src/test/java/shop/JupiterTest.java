package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JupiterTest {
    private final Parcel parcel = new Parcel();

    @Test
    void weighs() {
        assertTrue(parcel.weigh(1500)); // in grams
    }

    @Test
    void seals() {
        boolean sealed = parcel.seal();
        assertTrue(sealed);
    }

    @Test
    void handsOver() {
        Object courier = new Object();
        assertTrue(parcel.hand(courier));
    }

    @Test
    void measures() { assertTrue(parcel.measure(3)); }

    static LongStream insures() {
        return LongStream.of(500, 900);
    }

    @ParameterizedTest
    @MethodSource
    void insures(long value) {
        assertTrue(parcel.insure(value));
    }

    @Test
    void stamps() {
        Stamp stamp = new Stamp();
        assertTrue(stamp.press());
    }
}
