import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Compiles modules and runs their tests, all in one JVM. A request is a line of words with tabs between them, and so is
 * each line of its answer, which ends with {@code done}. With arguments, it runs the tests of those modules and ends.
 */
public final class Referee {
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);
    private static final Launcher LAUNCHER = LauncherFactory.create();
    private static final PrintStream ANSWERS = System.out;
    private static final int PATIENCE_SECONDS = 120;

    public static void main(String[] modules) throws Exception {
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        for (String module : modules) {
            runTests(List.of(classes(Path.of(module))));
        }
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; modules.length == 0 && (line = requests.readLine()) != null; answer("done")) {
            String[] words = line.split("\t");
            Path module = Path.of(words[1]);
            switch (words[0]) {
                case "compile" -> compile(sources(module), List.of(), classes(module));
                case "run" -> runTests(List.of(classes(module)));
                case "delete" -> runWithout(module, Path.of(words[2]), Long.parseLong(words[3]), Integer.parseInt(words[4]));
                default -> throw new IllegalArgumentException(line);
            }
        }
        System.exit(0);
    }

    public static void answer(String... words) {
        ANSWERS.println(String.join("\t", words).replaceAll("\\R", " "));
    }

    private static void runWithout(Path module, Path file, long line, int column) throws Exception {
        String text = Deletion.of(COMPILER, FILES, new Source(file, Files.readString(file)), line, column);
        Path changed = Files.createTempDirectory(module.resolve("target"), "changed");
        if (text == null) {
            answer("error", "no write here can be deleted");
        } else if (compile(List.of(new Source(file, text)), List.of(classes(module)), changed)) {
            runTests(List.of(changed, classes(module)));
        }
    }

    private static Path classes(Path module) {
        return module.resolve("target/classes");
    }

    private static List<Source> sources(Path module) throws IOException {
        List<Source> sources = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(module.resolve("src"))) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                sources.add(new Source(path, Files.readString(path)));
            }
        }
        return sources;
    }

    private static boolean compile(List<Source> sources, List<Path> compiled, Path output) throws IOException {
        var jars = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator)).map(Path::of);
        FILES.setLocationFromPaths(StandardLocation.CLASS_PATH, Stream.concat(compiled.stream(), jars).toList());
        FILES.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(Files.createDirectories(output)));
        boolean usesLombok = sources.stream().anyMatch(source -> source.text.contains("lombok"));
        var options = List.of("-g", "-parameters", usesLombok ? "-proc:full" : "-proc:none");
        var problems = new DiagnosticCollector<JavaFileObject>();
        boolean compiles = COMPILER.getTask(null, FILES, problems, options, null, sources).call();
        for (var problem : problems.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                answer("error", problem.toString());
            }
        }
        return compiles;
    }

    /** The tests are in the last folder. A loader of their own gives each run fresh statics. */
    private static void runTests(List<Path> folders) throws Exception {
        URL[] urls = new URL[folders.size()];
        for (int index = 0; index < urls.length; index++) {
            urls[index] = folders.get(index).toUri().toURL();
        }
        var tests = DiscoverySelectors.selectClasspathRoots(Set.of(folders.get(urls.length - 1)));
        var request = LauncherDiscoveryRequestBuilder.request().selectors(tests);
        var run = new FutureTask<>(() -> LAUNCHER.execute(request.build(), new Outcomes()), null);
        Thread thread = new Thread(run);
        thread.setContextClassLoader(new URLClassLoader(urls));
        thread.start();
        try {
            run.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (TimeoutException endless) {
            answer("error", "the tests do not end");
            System.exit(1);
        }
    }

    private static final class Outcomes implements TestExecutionListener {
        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (test.getSource().orElse(null) instanceof MethodSource method) {
                String id = method.getClassName() + "#" + method.getMethodName();
                result.getThrowable().ifPresentOrElse(cause -> answer("failed", id, cause.toString()), () -> answer("passed", id));
            }
        }
    }
}
