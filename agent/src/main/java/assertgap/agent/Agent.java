package assertgap.agent;

import assertgap.agent.boundary.Boundaries;
import assertgap.agent.instrument.Tracer;
import assertgap.agent.output.Journal;
import assertgap.agent.output.Launch;
import assertgap.agent.output.Recorder;
import assertgap.agent.worker.Worker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The agent's entry point. Its argument is the path of its configuration. */
public final class Agent {
    private static boolean started;

    private Agent() {}

    /** A JVM may be given the agent twice; the first time counts. */
    public static synchronized void premain(String argument, Instrumentation instrumentation) throws IOException {
        if (started) {
            return;
        }
        started = true;
        Configuration configuration = new Configuration(Paths.get(argument));
        if (configuration.plan != null) {
            Worker.install(instrumentation, configuration.sources, configuration.plan);
        } else if (configuration.out == null) {
            listen(configuration, instrumentation, Boundaries.NOBODY);
        } else {
            record(configuration, instrumentation);
        }
    }

    private static void listen(Configuration configuration, Instrumentation instrumentation, Boundaries.Listener listener) {
        Path folder = configuration.launches == null ? configuration.out : configuration.launches;
        Boundaries.install(instrumentation, folder == null ? listener : Launch.record(instrumentation, configuration.sources, folder, listener));
    }

    private static void record(Configuration configuration, Instrumentation instrumentation) throws IOException {
        Journal journal = new Journal(configuration.out);
        Recorder recorder = new Recorder(journal);
        Tracer tracer = new Tracer(configuration.sources, journal);
        instrumentation.addTransformer(tracer);
        listen(configuration, instrumentation, recorder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            recorder.close();
            tracer.describeUnloaded(configuration.classFolders);
            configuration.sources.compiled.forEach(journal::compiled);
        }, "assertgap"));
    }
}
