package assertgap.gradle;

import org.gradle.api.DefaultTask;
import org.gradle.api.provider.Property;
import org.gradle.api.services.ServiceReference;
import org.gradle.work.DisableCachingByDefault;

/** A task that takes part in the build's {@link Session}. */
@DisableCachingByDefault(because = "its results hold paths of this machine")
public abstract class SessionTask extends DefaultTask {
    @ServiceReference(Session.NAME)
    protected abstract Property<Session> getSession();
}
