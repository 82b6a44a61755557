package assertgap.agent.boundary;

import java.lang.instrument.Instrumentation;

/** Tells a listener where each test starts and ends, in JUnit 3 to 6 and in TestNG. */
public final class Boundaries {
    /** How one invocation of a test ended. A later constant outweighs an earlier one. */
    public enum Outcome {
        SKIPPED,
        PASSED,
        FAILED
    }

    /** Called on the test's thread for each invocation, around its own fixtures. Invocations never nest. */
    public interface Listener {
        void started(String testId);

        void finished(String testId, Outcome outcome);
    }

    /** For a run of which only the journal is wanted. */
    public static final Listener NOBODY = new Listener() {
        @Override
        public void started(String testId) {}

        @Override
        public void finished(String testId, Outcome outcome) {}
    };

    private static boolean installed;

    private Boundaries() {}

    /** Only the first call counts, since a JVM may be given the agent twice. */
    public static synchronized void install(Instrumentation instrumentation, Listener listener) {
        if (!installed) {
            installed = true;
            Invocation.reportTo(listener, Journal.open());
            instrumentation.addTransformer(new HookInserter());
        }
    }

    /** For a thread whose framework was thrown out of a test, and so never ended it. */
    public static void forgetRunningTest() {
        Invocation.forget();
    }
}
