package tied;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

abstract class Contract {
    @Nested
    class Terms {
        @Test
        void hold() {
            Tally tally = new Tally();
            tally.add(2);
            assertEquals(2, tally.count());
        }
    }
}
