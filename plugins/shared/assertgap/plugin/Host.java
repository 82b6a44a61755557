package assertgap.plugin;

import java.nio.file.Path;

/** The build tool that runs the plugin. */
public interface Host {
    void info(String line);

    void warn(String line);

    /** Logs it as the tool logs the compiler's messages, which IDEs make into links. */
    void finding(boolean isError, Path file, int line, int column, String message);

    /** What a user types in place of an assertgap command. Null if the plugin has no such thing. */
    String commandFor(String name);

    /** The format of {@code reduce} that the tool reads. */
    String tierFormat();

    /** The name of a file in that format. */
    String tierFile();

    /** How to run only the tests in that file. */
    String commandForTier(Path file);
}
