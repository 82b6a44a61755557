package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import org.apache.maven.model.Developer;
import org.junit.jupiter.api.Test;

/** Findings are marked as in {@link ShelfTest}. */
class RosterTest {
    private final Roster roster = new Roster();

    @Test
    void readsOneProperty() {
        Developer keeper = roster.keeper("Ada", "ada@depot"); // finds unchecked-output org.apache.maven.model.Developer.email getEmail()
        assertEquals("Ada", keeper.getName());
    }

    @Test
    void theLibraryMayReadAnyProperty() {
        assertTrue(roster.keeper("Ada", "ada@depot").toString().contains("Ada"));
    }

    @Test
    void aStreamMayCompareThem() {
        assertEquals("Ada", roster.distinct(List.of("Ada")).get(0).getName());
    }

    @Test
    void countsThePartsOfAWhole() {
        assertEquals(1, roster.crew("Ada").getDevelopers().size()); // finds unchecked-output org.apache.maven.model.Developer.id getId()
    }

    @Test
    void readsAPart() {
        assertEquals("Ada", roster.crew("Ada").getDevelopers().get(0).getId());
    }

    @Test
    void readsOneKey() {
        assertEquals("Ada", roster.shift("Ada", 8).get("name")); // finds unchecked-output java.util.Map.hours get("hours")
    }

    @Test
    void comparesTheMap() {
        assertEquals(Map.of("name", "Ada", "hours", 8), roster.shift("Ada", 8));
    }

    @Test
    void leavesTheSettersCallerUnchecked() {
        Roster.Badge badge = new Roster.Badge();
        assertTrue(roster.issue(badge, "Ada")); // finds unchecked-state depot.Roster$Badge.holder getHolder()
    }

    @Test
    void checksTheSetterAlone() {
        Roster.Badge badge = new Roster.Badge();
        badge.setHolder("Ada");
        assertEquals("Ada", badge.getHolder());
    }
}
