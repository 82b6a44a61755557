package assertgap.agent.boundary;

import static assertgap.agent.boundary.Getters.get;

import assertgap.agent.boundary.Boundaries.Outcome;
import java.util.Map;

/** Called around TestNG's invokeMethod, which unlike its listeners encloses the before and after methods. */
public final class TestNgHooks {
    private static final int SUCCESS = 1;
    private static final int FAILURE = 2;
    private static final int SKIP = 3;

    private TestNgHooks() {}

    /** TestNG 7 gathers the method and its parameters in one object. */
    public static void startedWith(Object invoker, Object arguments) {
        started(invoker, get(arguments, "getTestMethod"));
    }

    public static void started(Object invoker, Object method) {
        // The JUnit Platform discovers TestNG's tests by a run in which each passes without being called.
        if (!Boolean.getBoolean("testng.mode.dryrun")) {
            Object xmlTest = get(get(method, "getTestClass"), "getXmlTest");
            if (xmlTest != null) {
                ((Map<?, ?>) get(method, "findMethodParameters", xmlTest)).forEach(Parameters::seen);
            }
            Invocation.start(invoker, testId(method));
        }
    }

    /** A fixture that fails does so for the test that it runs around, or else for every test of its class. */
    public static void configured(Object result) {
        if ((Integer) get(result, "getStatus") != FAILURE) {
            return;
        }
        if (Invocation.currentKey() != null) {
            Invocation.mark(Invocation.currentKey(), Outcome.FAILED);
            return;
        }
        Object testClass = get(get(result, "getMethod"), "getTestClass");
        for (Object method : testClass == null ? new Object[0] : (Object[]) get(testClass, "getTestMethods")) {
            Invocation.report(result, testId(method), Outcome.FAILED);
        }
    }

    public static void finished(Object result, Object invoker) {
        int status = (Integer) get(result, "getStatus");
        Outcome outcome = status == SUCCESS ? Outcome.PASSED : status == SKIP ? Outcome.SKIPPED : Outcome.FAILED;
        Invocation.finish(invoker, outcome);
    }

    private static String testId(Object method) {
        Class<?> type = (Class<?>) get(get(method, "getTestClass"), "getRealClass");
        return type.getName() + "#" + get(method, "getMethodName");
    }
}
