package depot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DocketTest {
    @Test
    void listsItsOwnItems() {
        Docket other = new Docket();
        other.jot("tea");
        other.items();
        Docket docket = new Docket();
        docket.enter("rice");
        assertArrayEquals(new String[] {"rice"}, docket.items());
        docket.voidAll();
        assertEquals(0, docket.items().length);
    }
}
