package assertgap.gradle;

import assertgap.plugin.Assertgap;
import assertgap.plugin.Description;
import assertgap.plugin.Executable;
import assertgap.plugin.Failure;
import java.io.File;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.services.BuildService;
import org.gradle.api.services.BuildServiceParameters;

/** What the tasks of one build tell each other. Isolated projects may share nothing else. */
public abstract class Session implements BuildService<BuildServiceParameters.None> {
    static final String NAME = "assertgap";

    /** By the project's path. */
    final Map<String, Description> modules = new ConcurrentSkipListMap<>();
    /** The runs whose records are of today's classes: their tests ran in this build, or had no need to. */
    final Set<File> runs = ConcurrentHashMap.newKeySet();
    private final Map<File, List<String>> jvmOptions = new ConcurrentHashMap<>();
    private volatile Assertgap assertgap;
    private String fingerprintOfRecords;

    interface Call<T> {
        T of(Assertgap assertgap) throws Failure;
    }

    static Provider<Session> of(Project project) {
        return project.getGradle().getSharedServices().registerIfAbsent(NAME, Session.class, spec -> {});
    }

    void start(File program, File folder, File agent, List<String> launcher) throws Failure {
        assertgap = new Assertgap(new Executable(program, folder, () -> {
            Description build = Description.ofBuild(agent, launcher);
            modules.values().forEach(build::add);
            return build;
        }), new GradleHost());
    }

    <T> T call(Call<T> call) {
        if (assertgap == null) {
            throw new GradleException("assertgap needs the task " + RootTasks.PREPARE + ". To turn it off, use -P"
                    + AssertgapPlugin.SKIP + ".");
        }
        try {
            return call.of(assertgap);
        } catch (Failure failure) {
            throw new GradleException(failure.getMessage());
        }
    }

    void attach(File run) {
        jvmOptions.put(run, call(it -> it.attach(run)));
        runs.add(run);
    }

    List<String> jvmOptions(File run) {
        return jvmOptions.getOrDefault(run, Collections.emptyList());
    }

    synchronized String fingerprintOfRecords() {
        if (fingerprintOfRecords == null) {
            fingerprintOfRecords = call(it -> it.fingerprint("records"));
        }
        return fingerprintOfRecords;
    }
}
