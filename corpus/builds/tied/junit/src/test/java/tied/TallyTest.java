package tied;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void isRedundant() {
        Tally tally = new Tally();
        tally.add(2);
        assertEquals(2, tally.count());
    }
}
