package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JupiterTest {
    private final Counter counter = fresh();

    private static Counter fresh() {
        Counter counter = new Counter();
        counter.reset();
        return counter;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void adds(int amount) {
        counter.add(amount);
        assertEquals(amount, counter.count());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 0})
    void failsOnce(int amount) {
        assertEquals(amount, counter.changes());
    }

    @TestFactory
    Stream<DynamicTest> failsDynamically() {
        return Stream.of(1, 0).map(n -> dynamicTest("of " + n, () -> assertEquals(n, counter.count())));
    }

    @Test
    @Disabled
    void skipsByAnnotation() {}

    @Test
    void skipsByAssumption() {
        assumeTrue(false);
    }

    @Nested
    class Inner {
        @Test
        void startsAtZero() {
            assertEquals(0, counter.count());
        }
    }
}
