package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Each stub answers with a look-alike of the memo that the desk builds. */
class DeskTest {
    private final Desk.Archive archive = mock(Desk.Archive.class);
    private final Desk desk = new Desk(archive);

    @Test
    void files() {
        Memo canned = new Memo();
        canned.setText("lunch");
        when(archive.save(any())).thenReturn(canned);
        assertTrue(desk.file("lunch"));
    }

    @Nested
    class ForAReader {
        @Test
        void files() {
            Memo canned = new Memo("Ada");
            when(archive.save(any())).thenReturn(canned);
            assertTrue(desk.fileFor("Ada"));
        }
    }
}
