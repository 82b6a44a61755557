package tied;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.google.gson.Gson;
import org.junit.jupiter.api.Test;

class NoteTest {
    @Test
    void withARealMapper() {
        assertEquals("a", new Gson().fromJson("{text: a}", Note.class).text());
    }

    @Test
    void withAMock() {
        Gson gson = mock(Gson.class);
        Note note = new Note("a");
        when(gson.fromJson("{text: a}", Note.class)).thenReturn(note);
        assertEquals("a", gson.fromJson("{text: a}", Note.class).text());
    }
}
