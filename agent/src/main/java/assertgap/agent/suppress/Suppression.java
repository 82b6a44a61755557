package assertgap.agent.suppress;

import assertgap.agent.boundary.Boundaries;
import assertgap.agent.program.Registry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A statement to skip while one test runs. */
public final class Suppression {
    /** Switches suppressions on and off with their tests. */
    public static final Boundaries.Listener SWITCH = new Boundaries.Listener() {
        @Override
        public void started(String testId) {
            OWN.set(methodOf(testId));
            RUNNING.add(methodOf(testId));
        }

        @Override
        public void finished(String testId, Boundaries.Outcome outcome) {
            RUNNING.remove(methodOf(testId));
            OWN.set("");
        }
    };

    static final List<Suppression> ALL = new ArrayList<>();

    /** The test that the thread itself runs; empty between tests, and null on a thread that runs none. */
    private static final ThreadLocal<String> OWN = new ThreadLocal<>();
    private static final Set<String> RUNNING = ConcurrentHashMap.newKeySet();
    /** For each skippable instruction, the tests that skip it. */
    private static final Registry<Set<String>> SKIPPERS = new Registry<>();
    /** For some tests, the statement that must be running if anything is to be skipped. */
    private static final Map<String, Caller> CALLERS = new ConcurrentHashMap<>();

    final String testMethod;
    final String path;
    final int firstLine;
    final int lastLine;
    final boolean isField;
    /** The simple name of the field or the method. */
    final String member;

    private Suppression(String testMethod, String path, int firstLine, int lastLine, boolean isField, String member) {
        this.testMethod = testMethod;
        this.path = path;
        this.firstLine = firstLine;
        this.lastLine = lastLine;
        this.isField = isField;
        this.member = member;
    }

    public static void add(String testMethod, String path, int firstLine, int lastLine, boolean isField, String member) {
        ALL.add(new Suppression(testMethod, path, firstLine, lastLine, isField, member));
    }

    /** Makes a test skip its stores only beneath one statement, since the test may use the same setter itself. */
    public static void confine(String testMethod, String packagePath, int firstLine, int lastLine) {
        CALLERS.put(testMethod, new Caller(packagePath, firstLine, lastLine));
    }

    /** A hook. */
    public static boolean skips(int instruction) {
        Set<String> tests = SKIPPERS.get(instruction);
        String own = OWN.get();
        return own != null ? skipsNow(own, tests) : RUNNING.stream().anyMatch(test -> skipsNow(test, tests));
    }

    private static boolean skipsNow(String test, Set<String> skippers) {
        return skippers.contains(test) && (!CALLERS.containsKey(test) || CALLERS.get(test).isRunning());
    }

    static int register(Set<String> tests) {
        return SKIPPERS.add(tests);
    }

    private static String methodOf(String testId) {
        return testId.substring(testId.indexOf('#') + 1);
    }
}
