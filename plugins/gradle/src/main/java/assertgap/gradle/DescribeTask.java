package assertgap.gradle;

import assertgap.plugin.Description;
import org.gradle.api.Project;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Hands the session one project's description. */
@UntrackedTask(because = "it writes no file")
public abstract class DescribeTask extends SessionTask {
    @Internal
    protected abstract Property<Description> getModule();

    @TaskAction
    void tell() {
        getSession().get().modules.put(getPath(), getModule().get());
        setDidWork(false);
    }

    void describe(Project project) {
        getModule().set(project.provider(() -> Modules.describe(project)));
    }
}
