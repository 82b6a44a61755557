package shop;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BrokenFixtureTest {
    @BeforeAll
    static void open() {
        throw new IllegalStateException("closed");
    }

    @Test
    void failsUnstarted() {}
}
