package depot;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Writes that look unchecked, or that no observer would show. Findings are marked as in {@link ShelfTest}. */
class YardTest {
    private final Yard yard = new Yard();

    @Test
    void checksEverything() {
        yard.addCrane();
        yard.lift();
        yard.join("van");
        yard.joinSecond("lorry");
        assertEquals(1, yard.firstLifts());
        assertEquals("lorry", yard.getQueue().get(1));
    }

    @Test
    void validatorReadsAPrivateField() {
        yard.setName("East");
        assertTrue(Yard.newValidator().validate(yard).isEmpty());
    }

    @Test
    void insertionNeedsTheEarlierElement() {
        yard.join("van");
        assertTrue(yard.joinSecond("lorry")); // finds unchecked-state depot.Yard.queue getQueue()
    }

    @Test
    void freesSlots() {
        assertTrue(yard.vacate());
    }

    @Test
    void fillsACache() {
        assertEquals("Y0", yard.shortSign());
        assertEquals("Yard", yard.banner());
    }

    @Test
    void keepsAHandle() {
        assertDoesNotThrow(() -> yard.open());
    }

    @Test
    void changesAnElement() {
        yard.addCrane();
        assertTrue(yard.lift()); // finds unchecked-state depot.Yard$Crane.lifts firstLifts()
    }

    @Test
    void changesWhatItRemoved() {
        yard.addCrane();
        assertTrue(yard.scrapCrane());
        assertTrue(yard.getCranes().isEmpty());
    }
}
