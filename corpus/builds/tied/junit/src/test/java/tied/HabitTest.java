package tied;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** No order is declared, but JUnit always runs these as they stand. */
class HabitTest {
    private static final Tally TALLY = new Tally();

    @Test
    void a() {
        TALLY.add(2);
    }

    @Test
    void b() {
        assertEquals(2, TALLY.count());
    }
}
