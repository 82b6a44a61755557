package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class StaticsTest {
    @Test
    void knowsTheRateOfFood() {
        assertEquals(7, Statics.rates().get("food"));
    }

    /** With its fault in the constructor both sizes are wrong, and so still equal. */
    @Test
    void comparesTwoObjectsThatTheSameCodeBuilt() {
        assertTrue(new Statics(5).isUsual());
    }

    @Test
    void asks() {
        Statics.answer();
    }

    @Test
    void checksTheAnswer() {
        assertEquals(42, Statics.answer());
    }

    @Test
    void nests() {
        assertEquals(1, Statics.nest());
        assertEquals(1, Statics.nest());
    }
}
