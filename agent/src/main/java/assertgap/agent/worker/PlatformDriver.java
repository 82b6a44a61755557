package assertgap.agent.worker;

import static assertgap.agent.boundary.Getters.get;
import static assertgap.agent.worker.Driver.load;

import assertgap.agent.boundary.Parameters;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs tests of any engine through the JUnit Platform's launcher. Each class is searched for tests once. */
final class PlatformDriver implements Driver {
    private static final String LAUNCHER = "org.junit.platform.launcher.";

    private final Object launcher = openLauncher();
    private final Class<?> selectors = load("org.junit.platform.engine.discovery.DiscoverySelectors");
    private final Class<?> builder = load(LAUNCHER + "core.LauncherDiscoveryRequestBuilder");
    private final Class<?> requestType = load(LAUNCHER + "LauncherDiscoveryRequest");
    private final Class<?> listenerType = load(LAUNCHER + "TestExecutionListener");
    private final Class<?> summaryType = load(LAUNCHER + "listeners.SummaryGeneratingListener");
    private final Method execute = load(LAUNCHER + "Launcher").getMethod("execute", requestType, Array.newInstance(listenerType, 0).getClass());
    /** By class and then by test id, the selectors of its methods. */
    private final Map<String, Map<String, List<Object>>> found = new HashMap<>();
    /** Building one searches the class path for settings. */
    private final Map<Set<String>, Object> requests = new HashMap<>();
    private final Map<String, String> parameters = Parameters.ofTheBuild();
    private ClassLoader loader;

    PlatformDriver() throws ReflectiveOperationException {}

    @Override
    public boolean run(Class<?> type, Set<String> testIds) throws ReflectiveOperationException {
        if (type.getClassLoader() != loader) {
            loader = type.getClassLoader();
            requests.clear();
        }
        Object request = requests.get(testIds);
        if (request == null) {
            request = request(select(type, testIds));
        }
        if (testIds.size() == 1) {
            requests.put(testIds, request);
        }
        Object[] listeners = (Object[]) Array.newInstance(listenerType, 1);
        listeners[0] = summaryType.getConstructor().newInstance();
        execute.invoke(launcher, request, listeners);
        return (Long) get(get(listeners[0], "getSummary"), "getTotalFailureCount") == 0;
    }

    /** Before version 1.8 there are no sessions. Without one, each run would look for engines anew. */
    private static Object openLauncher() throws ReflectiveOperationException {
        Class<?> factory = load(LAUNCHER + "core.LauncherFactory");
        try {
            return get(factory.getMethod("openSession").invoke(null), "getLauncher");
        } catch (NoSuchMethodException old) {
            return factory.getMethod("create").invoke(null);
        }
    }

    private List<Object> select(Class<?> type, Set<String> testIds) throws ReflectiveOperationException {
        Object wholeClass = selectors.getMethod("selectClass", Class.class).invoke(null, type);
        if (!found.containsKey(type.getName()) || !found.get(type.getName()).keySet().containsAll(testIds)) {
            Object plan = get(launcher, "discover", request(Collections.singletonList(wholeClass)));
            Map<String, List<Object>> tests = new LinkedHashMap<>();
            for (Object root : (Set<?>) get(plan, "getRoots")) {
                collect(plan, root, type.getName(), tests);
            }
            found.put(type.getName(), tests);
        }
        // A runner of JUnit 4 may check more when nothing is filtered out.
        if (testIds.containsAll(found.get(type.getName()).keySet())) {
            return Collections.singletonList(wholeClass);
        }
        List<Object> chosen = new ArrayList<>();
        found.get(type.getName()).forEach((id, methods) -> chosen.addAll(testIds.contains(id) ? methods : Collections.emptyList()));
        return chosen;
    }

    /** Names tests as {@code PlatformHooks} does. */
    private void collect(Object plan, Object node, String className, Map<String, List<Object>> tests) throws ReflectiveOperationException {
        Object source = ((Optional<?>) get(node, "getSource")).orElse(null);
        String kind = source == null ? "" : source.getClass().getSimpleName();
        String owner = kind.equals("ClassSource") || kind.equals("MethodSource") ? (String) get(source, "getClassName") : className;
        if (kind.equals("MethodSource") || (Boolean) get(node, "isTest")) {
            String id = owner + "#" + (kind.equals("MethodSource") ? get(source, "getMethodName") : get(node, "getDisplayName"));
            tests.putIfAbsent(id, new ArrayList<>());
            tests.get(id).add(selectors.getMethod("selectUniqueId", String.class).invoke(null, get(node, "getUniqueId")));
            return;
        }
        for (Object child : (Set<?>) load(LAUNCHER + "TestPlan").getMethod("getChildren", node.getClass()).invoke(plan, node)) {
            collect(plan, child, owner, tests);
        }
    }

    private Object request(List<Object> chosen) throws ReflectiveOperationException {
        Object request = builder.getMethod("request").invoke(null);
        builder.getMethod("selectors", List.class).invoke(request, chosen);
        builder.getMethod("configurationParameters", Map.class).invoke(request, parameters);
        Method set = builder.getMethod("configurationParameter", String.class, String.class);
        set.invoke(request, "junit.jupiter.execution.parallel.enabled", "false");
        set.invoke(request, "junit.vintage.execution.parallel.enabled", "false");
        set.invoke(request, "junit.platform.stacktrace.pruning.enabled", "false");
        return get(request, "build");
    }
}
