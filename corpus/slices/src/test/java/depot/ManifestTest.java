package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ManifestTest {
    @Test
    void prints() {
        Manifest manifest = new Manifest();
        manifest.reserve(3);
        assertEquals("lamp", manifest.line("lamp"));
        assertEquals("to Hull", manifest.title("Hull"));
        // A loop without calls is followed for millions of turns.
        assertEquals(3_000_000, manifest.crates(2_000_000));
        Manifest.Page page = manifest.page(2);
        assertEquals(42, page.number() + page.parcels());
    }
}
