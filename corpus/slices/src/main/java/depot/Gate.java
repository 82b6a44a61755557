package depot;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Lines that reach no assertion by a plain route, and are not blind. They are marked as in {@link Tariff}. */
public class Gate {
    private static final Logger LOG = Logger.getLogger("gate"); // needed

    private final ReentrantLock lock = new ReentrantLock();
    private boolean waived;
    private int passed;

    /** Only a framework calls it. */
    public static Stream<String> names() {
        return Stream.of("north"); // needed
    }

    public void waive() {
        waived = true; // needed
    }

    public void admit(String pass) {
        if (waived) {
            return;
        }
        throw new IllegalStateException(pass); // not-run
    }

    public void count(String name) {
        if (LOG.isLoggable(Level.FINE)) { // needed
            LOG.fine(name); // not-run
        }
        LOG.log(Level.FINE, "{0} passed", // needed
                name.isEmpty() ? "nobody" : name); // needed
        lock.lock(); // needed
        try {
            passed++; // blind
        } finally {
            lock.unlock(); // needed
        } // needed
    }

    public void describe(Map<String, Object> model) {
        model.put("title", "Gate"); // needed
    }

    public static CompletableFuture<String> limit(CompletableFuture<String> work, ScheduledExecutorService timer) {
        timer.schedule(() -> {
            work.completeExceptionally(new TimeoutException()); // checked
        }, 300, TimeUnit.MILLISECONDS);
        return work.thenApply(String::trim);
    }
}
