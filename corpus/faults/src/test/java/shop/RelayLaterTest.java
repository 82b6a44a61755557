package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Test;

class RelayLaterTest {
    @Test
    void findsNobodyLoggedIn() {
        assertNull(Relay.user);
    }

    @Test
    void countsTheVisit() {
        assertEquals(1, Relay.visits);
    }
}
