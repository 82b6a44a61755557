package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Part;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.gradle.api.GradleException;
import org.gradle.api.Project;
import org.gradle.api.artifacts.ResolveException;
import org.gradle.api.initialization.dsl.ScriptHandler;
import org.gradle.api.invocation.Gradle;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Gets the executable and the agent, from the repositories that gave the plugin. */
@UntrackedTask(because = "it writes no file")
public abstract class PrepareTask extends SessionTask {
    @Internal
    protected abstract Property<File> getExecutable();

    @Internal
    protected abstract Property<File> getAgent();

    @Internal
    protected abstract Property<File> getFolder();

    @Internal
    protected abstract ListProperty<String> getLauncher();

    @TaskAction
    void start() throws Failure {
        getSession().get().start(getExecutable().get(), getFolder().get(), getAgent().get(), getLauncher().get());
        setDidWork(false);
    }

    void prepare(Project root, ScriptHandler script) {
        getExecutable().set(root.provider(() -> find(Part.EXECUTABLE, root, script)));
        getAgent().set(root.provider(() -> find(Part.AGENT, root, script)));
        getFolder().set(root.getProjectDir());
        getLauncher().set(launcher(root.getGradle()));
    }

    private static File find(Part part, Project root, ScriptHandler script) {
        try {
            String local = root.getProviders().gradleProperty(part.property()).getOrNull();
            return local == null ? resolve(part, script) : part.local(root.file(local));
        } catch (Failure failure) {
            throw new GradleException(failure.getMessage());
        }
    }

    private static File resolve(Part part, ScriptHandler script) throws Failure {
        try {
            return script.getConfigurations().detachedConfiguration(script.getDependencies().create(part.coordinates())).getSingleFile();
        } catch (ResolveException cause) {
            throw part.missing(cause.getCause().getMessage());
        }
    }

    /** A build inside this one needs a daemon of its own, which should not outlive it. */
    private static List<String> launcher(Gradle gradle) {
        List<String> words = new ArrayList<>();
        if (gradle.getGradleHomeDir() != null) {
            words.add(new File(gradle.getGradleHomeDir(), File.separatorChar == '\\' ? "bin/gradle.bat" : "bin/gradle").getPath());
            words.addAll(Arrays.asList("--no-daemon", "-g", gradle.getGradleUserHomeDir().getPath()));
            gradle.getStartParameter().getInitScripts().forEach(script -> words.addAll(Arrays.asList("-I", script.getPath())));
            if (gradle.getStartParameter().isOffline()) {
                words.add("--offline");
            }
        }
        return words;
    }
}
