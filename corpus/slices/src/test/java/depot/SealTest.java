package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each of these tests but the last would fail without a statement that writes. Findings are marked as in {@link ShelfTest}. */
class SealTest {
    private final Seal seal = new Seal();

    @Test
    void aParserNeedsIt() {
        assertTrue(seal.stamp("2.5"));
        seal.weigh();
    }

    @Test
    void aLockNeedsIt() {
        assertTrue(seal.stamp("wax"));
        seal.hold();
    }

    @Test
    void aCastNeedsIt() {
        assertTrue(seal.stamp(7));
        assertThrows(ClassCastException.class, () -> ((String) seal.getMark()).length());
    }

    @Test
    void anUpdaterReadsIt() {
        seal.stamp("wax");
        assertEquals("wax", seal.peel());
    }

    @Test
    void aWildcardRefusesNull() {
        Consumer<Object> reader = mock();
        seal.stamp("wax");
        seal.show(reader);
        verify(reader).accept(anyString());
    }

    @Test
    void anEarlierStreamReadsIt() {
        Stream<String> notes = seal.notes();
        seal.note("damp");
        assertEquals(List.of("damp"), notes.toList());
    }

    @Test
    void anotherKeyWouldHideAnEntry() {
        Map<Object, String> register = new HashMap<>();
        seal.stamp("lead");
        register.put("lead", "open");
        assertTrue(seal.stamp("wax"));
        seal.file(register);
        assertEquals("open", register.get("lead"));
    }

    @Test
    void onlyItsThrowIsChecked() {
        assertThrows(IndexOutOfBoundsException.class, () -> seal.amend("dry"));
        seal.note("damp");
        assertTrue(seal.amend("dry")); // finds unchecked-state depot.Seal.notes notes()
    }

    @Test
    void anotherThreadWaitsForIt() throws InterruptedException {
        Thread waiter = new Thread(() -> {
            while (!seal.isSet()) {
                LockSupport.parkNanos(20_000);
            }
        });
        waiter.start();
        assertTrue(seal.set());
        waiter.join();
    }

    @Test
    void capturedOutputShowsIt() {
        PrintStream console = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        seal.stamp("wax");
        System.out.print(seal.getMark());
        System.setOut(console);
        assertEquals("wax", printed.toString());
    }

    @Test
    void theClassChecksItInTheEnd() {
        assertTrue(seal.breakOpen());
    }

    @AfterAll
    static void oneWasBroken() {
        assertEquals(1, Seal.getBroken());
    }

    @Test
    void printingIsNoCheck() {
        assertTrue(seal.stamp("wax")); // finds unchecked-state depot.Seal.mark getMark()
        System.out.println(seal.getMark());
    }
}
