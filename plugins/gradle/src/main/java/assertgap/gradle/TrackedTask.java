package assertgap.gradle;

import org.gradle.api.tasks.Input;
import org.gradle.work.DisableCachingByDefault;

/** A command that only reads the project, and so need not run again while that is the same. */
@DisableCachingByDefault(because = "its results hold paths of this machine")
public abstract class TrackedTask extends GoalTask {
    /** Only the executable knows all that it reads. */
    @Input
    public String getFingerprint() {
        return getSession().get().call(assertgap -> assertgap.fingerprint("findings"));
    }

    void writes(String... files) {
        for (String file : files) {
            getOutputs().file(getReports().file(file)).withPropertyName(file);
        }
        // Further arguments may name any file.
        getOutputs().upToDateWhen(task -> ((GoalTask) task).getArguments().get().isEmpty());
    }
}
