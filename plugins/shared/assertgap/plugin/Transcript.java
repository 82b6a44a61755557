package assertgap.plugin;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes the lines of one command to the build's log, in the build tool's own terms. */
final class Transcript implements Consumer<String> {
    private static final Pattern FINDING = Pattern.compile("(.+?\\.java):(\\d{1,9}):(\\d{1,9}): (error|warning): (.*)");
    private static final Pattern COMMAND = Pattern.compile("`assertgap (\\w+)`");

    private final Host host;
    /** What the paths of findings start from. Null for a command that prints none. */
    private final Path root;
    private final boolean isQuiet;
    private final List<String> error = new ArrayList<>();

    Transcript(Host host, Path root, boolean isQuiet) {
        this.host = host;
        this.root = root;
        this.isQuiet = isQuiet;
    }

    @Override
    public void accept(String line) {
        Matcher finding = FINDING.matcher(line);
        if (!error.isEmpty() || line.startsWith("error: ")) {
            error.add(withHostCommands(line));
        } else if (root != null && finding.matches()) {
            host.finding(finding.group(4).equals("error"), root.resolve(finding.group(1)).normalize(),
                    Integer.parseInt(finding.group(2)), Integer.parseInt(finding.group(3)), finding.group(5));
        } else if (!isQuiet && line.startsWith("warning: ")) {
            host.warn(withHostCommands(line.substring("warning: ".length())));
        } else if (!isQuiet) {
            host.info(withHostCommands(line));
        }
    }

    Failure failure(int status) {
        return new Failure(error.isEmpty()
                ? "assertgap ended with status " + status + "."
                : String.join("\n", error).replaceFirst("error: ", "assertgap: "));
    }

    private String withHostCommands(String line) {
        StringBuffer text = new StringBuffer();
        Matcher command = COMMAND.matcher(line);
        while (command.find()) {
            String own = host.commandFor(command.group(1));
            command.appendReplacement(text, own == null ? "$0" : Matcher.quoteReplacement("`" + own + "`"));
        }
        return command.appendTail(text).toString();
    }
}
