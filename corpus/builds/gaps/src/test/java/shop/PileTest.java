package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PileTest {
    @Test
    void grows() {
        Pile pile = new Pile();
        pile.push(700);
        assertEquals(1, pile.size());
    }
}
