package assertgap.agent.boundary;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a build passes to its test framework: the JUnit Platform's configuration, or the parameters of a testng.xml.
 * They reach a worker as system properties with a prefix.
 */
public final class Parameters {
    private static final String PREFIX = "assertgap.parameter.";
    /** Null for one that was given several values, as no single one stands for them all. */
    private static final Map<String, String> SEEN = new HashMap<>();

    private Parameters() {}

    /** What a test passes to a framework that it runs itself does not count. */
    public static synchronized void seen(Object name, Object value) {
        String key = PREFIX + name;
        if (Invocation.currentKey() == null && value != null) {
            SEEN.put(key, !SEEN.containsKey(key) || value.equals(SEEN.get(key)) ? value.toString() : null);
        }
    }

    public static synchronized void addTo(Map<String, String> properties) {
        SEEN.forEach((key, value) -> properties.compute(key, (same, old) -> value));
    }

    /** In a worker. */
    public static Map<String, String> ofTheBuild() {
        Map<String, String> parameters = new TreeMap<>();
        for (String key : System.getProperties().stringPropertyNames()) {
            if (key.startsWith(PREFIX)) {
                parameters.put(key.substring(PREFIX.length()), System.getProperty(key));
            }
        }
        return parameters;
    }
}
