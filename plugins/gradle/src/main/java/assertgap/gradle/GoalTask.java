package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import java.io.File;
import java.util.Collections;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.VerificationException;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** One of assertgap's commands, on the whole build. */
@DisableCachingByDefault(because = "its results hold paths of this machine")
public abstract class GoalTask extends SessionTask {
    /** The folder for the reports. */
    @Internal
    public abstract DirectoryProperty getReports();

    @Input
    @Option(option = "argument", description = "A further argument for the command; may repeat.")
    public abstract ListProperty<String> getArguments();

    @Input
    @Option(option = "fail-on-findings", description = "Whether findings, or a missed threshold, fail the build.")
    public abstract Property<Boolean> getFailOnFindings();

    /** Returns why the build should fail, or null. */
    abstract String perform(Request request) throws Failure;

    @TaskAction
    void run() {
        File reports = getReports().get().getAsFile();
        String complaint = getSession().get().call(assertgap ->
                perform(new Request(assertgap, reports, Collections.emptyList(), getArguments().get())));
        if (complaint != null && getFailOnFindings().get()) {
            throw new VerificationException(complaint);
        } else if (complaint != null) {
            getLogger().warn(complaint);
        }
    }
}
