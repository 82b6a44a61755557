package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class SignTest {
    @Test
    void shows() {
        Sign sign = new Sign();
        assertTrue(sign.show("Open"));
    }
}
