package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code assertgap fix}. */
@UntrackedTask(because = "it edits the sources")
public abstract class FixTask extends GoalTask {
    @Input
    @Optional
    @Option(option = "patch", description = "Writes fix.patch among the reports, and changes no source.")
    public abstract Property<Boolean> getPatch();

    @Override
    String perform(Request request) throws Failure {
        return request.fix(getPatch().getOrElse(false));
    }
}
