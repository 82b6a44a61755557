package assertgap.agent.output;

import assertgap.agent.boundary.Boundaries;
import assertgap.agent.boundary.Parameters;
import assertgap.agent.program.Sources;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.zip.CRC32;

/** Records how the build started this JVM, so that workers can start alike. {@code src/trace/launch.rs} reads it. */
public final class Launch implements ClassFileTransformer, Boundaries.Listener {
    private static final String[] FRAMEWORK_PACKAGES = {"org.junit.", "junit.", "org.testng.", "org.opentest4j."};

    private final Instrumentation instrumentation;
    private final Sources sources;
    private final Boundaries.Listener next;
    private final Properties initialProperties = (Properties) System.getProperties().clone();
    private final Set<String> tests = new ConcurrentSkipListSet<>();
    private final Set<String> classPath = new LinkedHashSet<>();
    /** What the build tool had set by the time the project's first class loaded. */
    private Properties properties;

    private Launch(Instrumentation instrumentation, Sources sources, Boundaries.Listener next) {
        this.instrumentation = instrumentation;
        this.sources = sources;
        this.next = next;
    }

    /** Returns the listener to use in the place of {@code next}. */
    public static Boundaries.Listener record(Instrumentation instrumentation, Sources sources, Path folder, Boundaries.Listener next) {
        Launch launch = new Launch(instrumentation, sources, next);
        instrumentation.addTransformer(launch);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> launch.write(folder), "assertgap-launch"));
        return launch;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (properties == null && loader != null && name != null && sources.mayHold(name)) {
            noteSettings(loader);
        }
        return null;
    }

    @Override
    public void started(String testId) {
        tests.add(testId);
        next.started(testId);
    }

    @Override
    public void finished(String testId, Boundaries.Outcome outcome) {
        next.finished(testId, outcome);
    }

    private synchronized void noteSettings(ClassLoader loader) {
        properties = (Properties) System.getProperties().clone();
        for (; loader instanceof URLClassLoader && loader != ClassLoader.getSystemClassLoader(); loader = loader.getParent()) {
            for (URL url : ((URLClassLoader) loader).getURLs()) {
                addToClassPath(url);
            }
        }
        for (String entry : properties.getProperty("java.class.path", "").split(File.pathSeparator)) {
            classPath.add(new File(entry).getAbsolutePath());
        }
    }

    private void addToClassPath(URL url) {
        try {
            classPath.add(new File(url.toURI()).getPath());
        } catch (URISyntaxException | IllegalArgumentException unescaped) {
            classPath.add(url.getPath());
        }
    }

    private synchronized void write(Path folder) {
        if (tests.isEmpty() || properties == null) {
            return;
        }
        Set<String> frameworks = new TreeSet<>();
        boolean asserts = false;
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            String name = type.getName();
            if (isFramework(name)) {
                // The build tool brings parts of its own, such as the launcher.
                CodeSource source = type.getProtectionDomain().getCodeSource();
                if (source != null && source.getLocation() != null) {
                    addToClassPath(source.getLocation());
                }
                frameworks.add(frameworkStartedBy(name));
            } else if (tests.iterator().next().startsWith(name + "#")) {
                asserts = type.desiredAssertionStatus();
            }
        }
        frameworks.remove("");
        Json json = new Json().open("launch");
        json.field("java", new File(initialProperties.getProperty("java.home"), "bin/java").getPath());
        json.field("version", initialProperties.getProperty("java.specification.version"));
        json.field("folder", initialProperties.getProperty("user.dir")).field("asserts", asserts);
        json.strings("options", ManagementFactory.getRuntimeMXBean().getInputArguments());
        json.strings("class_path", classPath).strings("frameworks", frameworks).strings("tests", tests);
        addPairs(json, "properties", changedProperties());
        try {
            addPairs(json, "environment", environment(folder.resolveSibling("inherited")));
            // Only its owner can read such a file, and an environment holds secrets.
            Files.write(Files.createTempFile(folder, "jvm", ".launch"), json.close().toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException cause) {
            System.err.println("assertgap: cannot record how this JVM started: " + cause);
        }
    }

    /** A plugin's records stay in the build's output, which CI often uploads. So it lists the variables to leave out. */
    private static Map<String, String> environment(Path inherited) throws IOException {
        Map<String, String> environment = new TreeMap<>(System.getenv());
        if (Files.exists(inherited)) {
            Set<String> marks = new TreeSet<>(Files.readAllLines(inherited));
            environment.entrySet().removeIf(variable -> {
                CRC32 sum = new CRC32();
                sum.update(variable.getValue().getBytes(StandardCharsets.UTF_8));
                return marks.contains(variable.getKey() + "=" + (sum.getValue() & 0xffff));
            });
        }
        return environment;
    }

    private static boolean isFramework(String className) {
        for (String prefix : FRAMEWORK_PACKAGES) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private static String frameworkStartedBy(String className) {
        switch (className) {
            case "org.junit.platform.launcher.core.ExecutionListenerAdapter":
                return "platform";
            case "org.testng.TestNG":
                return "testng";
            default:
                return "";
        }
    }

    private Map<String, String> changedProperties() {
        Map<String, String> changed = new TreeMap<>();
        for (String name : properties.stringPropertyNames()) {
            if (!properties.getProperty(name).equals(initialProperties.getProperty(name))) {
                changed.put(name, properties.getProperty(name));
            }
        }
        Parameters.addTo(changed);
        return changed;
    }

    private static void addPairs(Json json, String name, Map<String, String> pairs) {
        json.list(name);
        new TreeMap<>(pairs).forEach((key, value) -> json.row(key, value));
        json.endList();
    }
}
