package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class IdiomsTest {
    @Test
    void counts() throws IOException {
        Idioms idioms = new Idioms("");
        assertEquals(5, idioms.count(Arrays.asList("one", "two"), new int[] {4}));
        assertEquals(3, idioms.limit());
        assertTrue(idioms.isClosed());
    }
}
