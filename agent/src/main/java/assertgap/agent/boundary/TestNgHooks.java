package assertgap.agent.boundary;

import static assertgap.agent.boundary.Getters.get;

import assertgap.agent.boundary.Boundaries.Outcome;

/** Called around TestNG's invokeMethod, which unlike its listeners encloses the before and after methods. */
public final class TestNgHooks {
    private static final int SUCCESS = 1;
    private static final int SKIP = 3;

    private TestNgHooks() {}

    /** TestNG 7 gathers the method and its parameters in one object. */
    public static void startedWith(Object invoker, Object arguments) {
        started(invoker, get(arguments, "getTestMethod"));
    }

    public static void started(Object invoker, Object method) {
        Class<?> type = (Class<?>) get(get(method, "getTestClass"), "getRealClass");
        Invocation.start(invoker, type.getName() + "#" + get(method, "getMethodName"));
    }

    public static void finished(Object result, Object invoker) {
        int status = (Integer) get(result, "getStatus");
        Outcome outcome = status == SUCCESS ? Outcome.PASSED : status == SKIP ? Outcome.SKIPPED : Outcome.FAILED;
        Invocation.finish(invoker, outcome);
    }
}
