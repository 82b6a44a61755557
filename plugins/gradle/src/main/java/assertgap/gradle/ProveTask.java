package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code assertgap prove}. */
@UntrackedTask(because = "the executable keeps the results that still hold")
public abstract class ProveTask extends GoalTask {
    @Input
    @Optional
    @Option(option = "diff", description = "Takes only what has changed since this branch left the given git reference.")
    public abstract Property<String> getDiff();

    @Input
    @Optional
    @Option(option = "fail-under", description = "The least percentage of the faults that the tests must notice.")
    public abstract Property<String> getFailUnder();

    @Override
    String perform(Request request) throws Failure {
        return request.option("diff", getDiff().getOrNull()).option("fail-under", getFailUnder().getOrNull()).prove();
    }
}
