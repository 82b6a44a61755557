package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Two tests run at once, and the second to use a pool reads its result through the thread that the first started. */
class ScannerTest {
    private static final ExecutorService POOL = Executors.newSingleThreadExecutor();
    private static final CyclicBarrier BOTH = new CyclicBarrier(2);

    @Test
    void startsThePool() throws Exception {
        assertEquals("up", POOL.submit(() -> "up").get());
        BOTH.await(1, TimeUnit.MINUTES);
        BOTH.await(1, TimeUnit.MINUTES);
    }

    @Test
    void readsThroughThePool() throws Exception {
        Scanner scanner = new Scanner();
        assertTrue(scanner.scan());
        BOTH.await(1, TimeUnit.MINUTES);
        assertEquals(1, POOL.submit(scanner::getScans).get());
        BOTH.await(1, TimeUnit.MINUTES);
    }

    @AfterAll
    static void stop() {
        POOL.shutdown();
    }
}
