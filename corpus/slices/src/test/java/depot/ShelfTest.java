package depot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** A comment gives the findings of its line: the rule, the field, and where there is one, the suggested observer. */
class ShelfTest {
    private final Shelf shelf = new Shelf();

    @Test
    void checksEverything() {
        shelf.store("lamp", 900);
        assertEquals(List.of("lamp"), shelf.getParcels());
        assertEquals(900, shelf.getScale().getGrams());
    }

    @Test
    void missesANestedObject() {
        shelf.store("lamp", 900); // finds unchecked-state depot.Shelf$Scale.grams getGrams()
        assertTrue(shelf.holds("lamp"));
    }

    @Test
    void missesAContainer() {
        shelf.store("lamp", 900); // finds unchecked-state depot.Shelf.parcels getParcels()
        assertEquals(900, shelf.getScale().getGrams());
    }

    @Test
    void checksOneObjectOfTwo() {
        Shelf other = new Shelf();
        shelf.lock();
        other.lock(); // finds unchecked-state depot.Shelf.locked isLocked()
        assertTrue(shelf.isLocked());
    }

    @Test
    void checksAWriteByWhatItPrevents() {
        shelf.lock();
        shelf.store("lamp", 900);
        assertFalse(shelf.holds("lamp"));
    }

    @Test
    void overwrites() {
        shelf.setOwner("Ines");
        shelf.setOwner("Omar");
        assertEquals("Omar", shelf.getOwner());
    }

    @Test
    void setsWhatWasThere() {
        shelf.setOwner("depot"); // finds unchanged-state depot.Shelf.owner getOwner()
        assertEquals("depot", shelf.getOwner());
    }

    @Test
    void providesForAssertionsThatDoNotRun() {
        assertThat(shelf.getOwner()).satisfiesAnyOf(
                owner -> assertEquals("depot", owner),
                owner -> assertEquals("nobody", owner));
        if (System.getProperty("depot.owner") != null) {
            assertEquals(System.getProperty("depot.owner"), shelf.getOwner());
        }
        try {
            int number = Integer.parseInt(shelf.getOwner());
            assertTrue(number > 0);
        } catch (NumberFormatException ignored) {
            /* An owner may have a name instead of a number. */
        }
    }

    @Test
    void assertsInALoopThatNeverRuns() {
        for (String parcel : shelf.getParcels()) {
            assertFalse(parcel.isEmpty()); // finds vacuous-assertion
        }
    }
}
