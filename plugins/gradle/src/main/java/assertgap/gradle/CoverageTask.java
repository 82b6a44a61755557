package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** Runs {@code assertgap coverage}. */
@DisableCachingByDefault(because = "its results hold paths of this machine")
public abstract class CoverageTask extends TrackedTask {
    @Input
    @Optional
    @Option(option = "fail-under", description = "The least percentage of the executable lines that must be checked.")
    public abstract Property<String> getFailUnder();

    @Override
    String perform(Request request) throws Failure {
        return request.option("fail-under", getFailUnder().getOrNull()).coverage();
    }
}
