package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** The shadows of this many objects would need ten times the heap that the build allows. */
class BudgetTest {
    @Test
    void allocatesForALongTime() {
        Belt belt = new Belt();
        for (int i = 0; i < 10_000_000; i++) {
            belt.advance();
        }
        assertEquals(10_000_000, belt.getMoved());
    }
}
