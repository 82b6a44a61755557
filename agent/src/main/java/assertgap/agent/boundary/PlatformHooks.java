package assertgap.agent.boundary;

import static assertgap.agent.boundary.Getters.get;

import assertgap.agent.boundary.Boundaries.Outcome;
import java.util.Optional;
import java.util.Set;

/** Called from the JUnit Platform (JUnit 5 and 6, and every other engine), with its TestDescriptors. */
public final class PlatformHooks {
    private PlatformHooks() {}

    public static void preparing(Object descriptor) {
        if (runsTestCode(descriptor)) {
            Invocation.prepare(descriptor, testId(descriptor));
        }
    }

    public static void started(Object descriptor) {
        if (runsTestCode(descriptor)) {
            Invocation.start(descriptor, testId(descriptor));
        }
    }

    public static void skipped(Object descriptor) {
        reportAll(descriptor, Outcome.SKIPPED);
    }

    public static void finished(Object descriptor, Object result) {
        String status = get(result, "getStatus").toString();
        Outcome outcome = status.equals("SUCCESSFUL") ? Outcome.PASSED
                : status.equals("FAILED") ? Outcome.FAILED : Outcome.SKIPPED;
        if (outcome == Outcome.FAILED) {
            // A dynamic test fails the factory that it runs inside.
            for (Object above = parent(descriptor); above != null; above = parent(above)) {
                Invocation.mark(above, outcome);
            }
        }
        if (runsTestCode(descriptor)) {
            Invocation.finish(descriptor, outcome);
        } else if (outcome != Outcome.PASSED) {
            reportAll(descriptor, outcome);
        }
    }

    /** The tests of a class whose shared fixture failed have failed too, although they may never start. */
    private static void reportAll(Object descriptor, Outcome outcome) {
        if (isTest(descriptor) || source(descriptor, "MethodSource") != null) {
            Invocation.report(descriptor, testId(descriptor), outcome);
            return;
        }
        for (Object child : ((Set<?>) get(descriptor, "getChildren")).toArray()) {
            reportAll(child, outcome);
        }
    }

    private static boolean runsTestCode(Object descriptor) {
        return isTest(descriptor) || descriptor.getClass().getName().endsWith(".TestFactoryTestDescriptor");
    }

    private static boolean isTest(Object descriptor) {
        return (Boolean) get(descriptor, "isTest");
    }

    /** The outermost method names the test, so that all its invocations and dynamic tests share an id. */
    private static String testId(Object descriptor) {
        Object method = null;
        Object type = null;
        for (Object node = descriptor; node != null; node = parent(node)) {
            Object source = source(node, "MethodSource");
            method = source == null ? method : source;
            type = type == null ? source(node, "ClassSource") : type;
        }
        if (method != null) {
            return get(method, "getClassName") + "#" + get(method, "getMethodName");
        }
        Object owner = type == null ? get(parent(descriptor), "getDisplayName") : get(type, "getClassName");
        return owner + "#" + get(descriptor, "getDisplayName");
    }

    private static Object source(Object descriptor, String kind) {
        Object source = ((Optional<?>) get(descriptor, "getSource")).orElse(null);
        return source != null && source.getClass().getName().endsWith(kind) ? source : null;
    }

    private static Object parent(Object descriptor) {
        return ((Optional<?>) get(descriptor, "getParent")).orElse(null);
    }
}
