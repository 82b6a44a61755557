package assertgap.maven;

import assertgap.plugin.Host;
import assertgap.plugin.Request;
import java.nio.file.Path;
import org.apache.maven.plugin.logging.Log;

final class MavenHost implements Host {
    private final Log log;

    MavenHost(Log log) {
        this.log = log;
    }

    @Override
    public void info(String line) {
        log.info(line);
    }

    @Override
    public void warn(String line) {
        log.warn(line);
    }

    @Override
    public void finding(boolean isError, Path file, int line, int column, String message) {
        String text = file + ":[" + line + "," + column + "] " + message;
        if (isError) {
            log.error(text);
        } else {
            log.warn(text);
        }
    }

    @Override
    public String commandFor(String name) {
        return name.equals("trace") ? "mvn verify" : Request.GOALS.contains(name) ? "mvn assertgap:" + name : null;
    }

    @Override
    public String tierFormat() {
        return "surefire";
    }

    @Override
    public String tierFile() {
        return "tier.txt";
    }

    @Override
    public String commandForTier(Path file) {
        return "mvn test \"-Dsurefire.includesFile=" + file + "\"";
    }
}
