package assertgap.agent.boundary;

import static assertgap.agent.boundary.Getters.get;

import assertgap.agent.boundary.Boundaries.Outcome;
import java.util.List;

/** Called from JUnit 4, with its Descriptions and Failures. */
public final class JUnit4Hooks {
    private JUnit4Hooks() {}

    /** Before 4.13, and in Spring's runner, the test's instance is built before the test is announced. */
    public static void preparing(Object runner, Object method) {
        if (Invocation.currentKey() == null) {
            Object description = get(runner, "describeChild", method);
            Invocation.prepare(description, testId(description));
        }
    }

    public static void started(Object description) {
        Invocation.start(description, testId(description));
    }

    public static void failed(Object failure) {
        ended(get(failure, "getDescription"), Outcome.FAILED);
    }

    public static void assumptionFailed(Object failure) {
        ended(get(failure, "getDescription"), Outcome.SKIPPED);
    }

    public static void ignored(Object description) {
        ended(description, Outcome.SKIPPED);
    }

    public static void finished(Object description) {
        Invocation.finish(description, Outcome.PASSED);
    }

    /** Outside any test the description is of a test that never ran, or of a class whose tests share its fate. */
    private static void ended(Object description, Outcome outcome) {
        if (Invocation.currentKey() != null) {
            Invocation.mark(description, outcome);
        } else if (get(description, "getMethodName") != null) {
            Invocation.report(description, testId(description), outcome);
        } else {
            for (Object child : (List<?>) get(description, "getChildren")) {
                ended(child, outcome);
            }
        }
    }

    /** Parameterized runners add an index or arguments to the method's name. */
    public static String testId(Object description) {
        String method = String.valueOf(get(description, "getMethodName"));
        int end = 1;
        while (end < method.length() && method.charAt(end) != '[' && method.charAt(end) != '(') {
            end++;
        }
        return get(description, "getClassName") + "#" + method.substring(0, Math.min(end, method.length())).trim();
    }
}
