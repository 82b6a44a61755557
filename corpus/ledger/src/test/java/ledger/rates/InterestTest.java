package ledger.rates;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InterestTest {
    @Test
    void compoundsEachYear() {
        assertEquals(11_025, Interest.compound(10_000, 500, 2));
    }

    @Test
    void oneYearIsSimpleInterest() {
        assertEquals(10_500, Interest.compound(10_000, 500, 1));
    }

    @ParameterizedTest
    @CsvSource({"0, low", "299, low", "300, high"})
    void ratesFallInBands(int rate, String band) {
        assertEquals(band, Interest.band(rate));
    }

    @Test
    void describesARate() {
        System.out.println(Interest.describe(425));
    }
}
