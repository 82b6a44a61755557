package assertgap.gradle;

import assertgap.plugin.Host;
import assertgap.plugin.Request;
import java.nio.file.Path;
import org.gradle.api.logging.LogLevel;
import org.gradle.api.logging.Logger;
import org.gradle.api.logging.Logging;

final class GradleHost implements Host {
    private static final Logger LOG = Logging.getLogger(GradleHost.class);

    @Override
    public void info(String line) {
        LOG.lifecycle(line);
    }

    @Override
    public void warn(String line) {
        LOG.warn(line);
    }

    @Override
    public void finding(boolean isError, Path file, int line, int column, String message) {
        LOG.log(isError ? LogLevel.ERROR : LogLevel.WARN, file + ":" + line + (isError ? ": error: " : ": warning: ") + message);
    }

    @Override
    public String commandFor(String name) {
        return name.equals("trace") ? "gradle check" : Request.GOALS.contains(name) ? "gradle " + RootTasks.nameOf(name) : null;
    }

    @Override
    public String tierFormat() {
        return "gradle";
    }

    @Override
    public String tierFile() {
        return "tier.gradle";
    }

    @Override
    public String commandForTier(Path file) {
        return "gradle -I \"" + file + "\" test";
    }
}
