package assertgap.gradle;

import org.gradle.api.provider.Property;

/** The {@code assertgap} block of a test task. */
public interface TestExtension {
    /** Whether the task's JVMs get the agent. */
    Property<Boolean> getEnabled();
}
