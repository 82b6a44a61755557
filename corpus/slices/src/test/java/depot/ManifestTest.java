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
        Manifest.Page page = manifest.page(2);
        assertEquals(42, page.number() + page.parcels());
    }
}
