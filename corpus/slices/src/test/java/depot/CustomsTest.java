package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;

/** Findings are marked as in {@link ShelfTest}. */
class CustomsTest {
    private final Customs customs = new Customs();

    @Test
    void clearsWithMocks() throws IOException {
        Consumer<String> register = mock();
        assertTrue(customs.clear("lamp", mock(Closeable.class), register)); // finds unverified-effect
    }

    @Test
    void clearsWithARealRegister() throws IOException {
        List<String> cleared = new ArrayList<>();
        customs.clear("lamp", () -> {}, parcel -> cleared.add(parcel));
        assertEquals(List.of("lamp"), cleared);
    }

    @Test
    void readsTheLog() {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        Handler handler = new StreamHandler(log, new SimpleFormatter());
        Logger.getLogger("customs").addHandler(handler);
        customs.announce(3);
        handler.flush();
        assertTrue(log.toString().contains("3 cleared"));
    }
}
