package assertgap.plugin;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** The calls that a plugin makes of the executable. The other end of those under {@code plugin} is src/cli/plugin.rs. */
public final class Assertgap {
    /** Set for a build that assertgap started itself, which has the agent already and is judged afterwards. */
    public static final String STARTED_BY_ASSERTGAP = "ASSERTGAP_STARTED_BUILD";

    final Host host;
    private final Executable executable;

    public Assertgap(Executable executable, Host host) {
        this.executable = executable;
        this.host = host;
    }

    /** Empties a folder for one run of tests, and returns the options that make their JVMs record into it. */
    public List<String> attach(File run) throws Failure {
        return ask(Arrays.asList("plugin", "attach", run.getPath()));
    }

    /** Makes the trace of these runs and of earlier ones that still hold. False if it is as it was. */
    public boolean collect(Collection<File> runsOfThisBuild) throws Failure {
        List<String> arguments = new ArrayList<>(Arrays.asList("plugin", "collect"));
        runsOfThisBuild.forEach(run -> arguments.add(run.getPath()));
        List<String> summary = ask(arguments);
        summary.forEach(host::info);
        return !summary.isEmpty();
    }

    /** Changes with all that {@code records} or {@code findings} depend on, other than the classes under test. */
    public String fingerprint(String subject) throws Failure {
        return ask(Arrays.asList("plugin", "fingerprint", subject)).get(0);
    }

    /** Logs all that a command prints. False if it ends with findings or a missed threshold. */
    boolean show(List<String> arguments) throws Failure {
        Path root = Paths.get(ask(Arrays.asList("plugin", "root")).get(0));
        return run(arguments, null, new Transcript(host, root, false));
    }

    /** Replaces a file with a command's output, if the command does its job. */
    boolean save(List<String> arguments, Path file, boolean isQuiet) throws Failure {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            Files.createDirectories(file.getParent());
            boolean isClean = run(arguments, draft, new Transcript(host, null, isQuiet));
            Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
            return isClean;
        } catch (IOException cause) {
            throw new Failure("Cannot write " + file, cause);
        } finally {
            draft.toFile().delete();
        }
    }

    private List<String> ask(List<String> arguments) throws Failure {
        try {
            Path answer = Files.createTempFile("assertgap-answer", ".txt");
            try {
                run(arguments, answer, new Transcript(host, null, false));
                return Files.readAllLines(answer);
            } finally {
                Files.delete(answer);
            }
        } catch (IOException cause) {
            throw new Failure("Cannot use a temporary file", cause);
        }
    }

    private boolean run(List<String> arguments, Path output, Transcript transcript) throws Failure {
        try {
            int status = executable.run(arguments, output, transcript);
            // A program that the system cannot load also ends with 1, and the plugin's own calls never do.
            if (status != 0 && (status != 1 || arguments.get(0).equals("plugin"))) {
                throw transcript.failure(status);
            }
            return status == 0;
        } catch (IOException cause) {
            throw new Failure("Cannot run assertgap", cause);
        }
    }
}
