package depot;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GateTest {
    @ParameterizedTest
    @MethodSource("depot.Gate#names")
    @SuppressWarnings("unchecked")
    void admitsAnyoneOnceWaived(String name) {
        // It stands for a web framework's model, which a template reads.
        Object model = Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Map.class}, (map, method, arguments) -> null);
        Gate gate = new Gate();
        gate.describe((Map<String, Object>) model);
        gate.count("Ines");
        gate.waive();
        assertDoesNotThrow(() -> gate.admit(null));
    }

    @Test
    void timesOutOnAnotherThread() {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        CompletableFuture<String> limited = Gate.limit(new CompletableFuture<>(), timer);
        assertThrows(ExecutionException.class, limited::get);
        timer.shutdown();
    }
}
