package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.MethodName.class)
class RelayFirstTest {
    @Test
    void invites() {
        Relay.invite("Ada");
    }

    @Test
    void remembersTheGuest() {
        assertTrue(Relay.GUESTS.contains("Ada"));
    }

    @Test
    void visits() {
        Relay.logIn("Ada");
        assertEquals("Ada", Relay.user);
        Relay.logOut();
    }
}
