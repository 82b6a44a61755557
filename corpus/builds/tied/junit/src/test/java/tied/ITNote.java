package tied;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ITNote {
    @Test
    void checksMore() {
        assertEquals("a", new Note("a").text());
        assertEquals("b", new com.google.gson.Gson().fromJson("{text: b}", Note.class).text());
        assertEquals("c", new Note("c").text());
    }
}
