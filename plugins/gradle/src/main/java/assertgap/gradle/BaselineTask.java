package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code assertgap baseline}. */
@UntrackedTask(because = "it writes among the sources")
public abstract class BaselineTask extends GoalTask {
    @Input
    @Optional
    @Option(option = "strict", description = "Takes each test's unchecked writes, even those that another test checks.")
    public abstract Property<Boolean> getStrict();

    @Input
    @Optional
    @Option(option = "prune", description = "Only removes the entries that are mended.")
    public abstract Property<Boolean> getPrune();

    @Override
    String perform(Request request) throws Failure {
        return request.flag("strict", getStrict().getOrElse(false)).flag("prune", getPrune().getOrElse(false)).baseline();
    }
}
