package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** Runs {@code assertgap reduce}. */
@DisableCachingByDefault(because = "its results hold paths of this machine")
public abstract class ReduceTask extends TrackedTask {
    @Input
    @Optional
    @Option(option = "budget", description = "Keeps as much as fits in this time, such as 60 or 1.5m.")
    public abstract Property<String> getBudget();

    @Override
    String perform(Request request) throws Failure {
        return request.option("budget", getBudget().getOrNull()).reduce();
    }
}
