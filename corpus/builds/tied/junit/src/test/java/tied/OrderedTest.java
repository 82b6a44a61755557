package tied;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class OrderedTest {
    private static final Tally TALLY = new Tally();

    @Test
    void first() {
        TALLY.add(2);
        assertEquals(2, TALLY.count());
    }

    @Test
    void second() {
        TALLY.add(2);
        assertEquals(4, TALLY.count());
    }
}
