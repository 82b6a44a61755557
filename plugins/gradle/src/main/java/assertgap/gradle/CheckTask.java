package assertgap.gradle;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;
import org.gradle.work.DisableCachingByDefault;

/** Runs {@code assertgap check}. */
@DisableCachingByDefault(because = "its results hold paths of this machine")
public abstract class CheckTask extends TrackedTask {
    @Input
    @Optional
    @Option(option = "strict", description = "Takes each test's unchecked writes, even those that another test checks.")
    public abstract Property<Boolean> getStrict();

    @Input
    @Optional
    @Option(option = "diff", description = "Takes only what has changed since this branch left the given git reference.")
    public abstract Property<String> getDiff();

    @Override
    String perform(Request request) throws Failure {
        return request.flag("strict", getStrict().getOrElse(false)).option("diff", getDiff().getOrNull()).check();
    }
}
