package assertgap.plugin;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One goal or task with its settings, as calls of the executable. Each returns why the build should fail, or null. */
public final class Request {
    /** What the plugins offer beside the agent. */
    public static final List<String> GOALS = Arrays.asList("check", "coverage", "prove", "fix", "reduce", "baseline");

    private final Assertgap assertgap;
    private final Path reports;
    private final List<String> options = new ArrayList<>();
    private final List<String> paths = new ArrayList<>();
    private final List<String> furtherArguments;

    /** With no {@code selected} folders, it is about the whole build. */
    public Request(Assertgap assertgap, File reports, List<File> selected, List<String> furtherArguments) {
        this.assertgap = assertgap;
        this.reports = reports.toPath();
        this.furtherArguments = furtherArguments;
        selected.forEach(folder -> paths.add(folder.getPath()));
    }

    public Request flag(String name, boolean isOn) {
        if (isOn) {
            options.add("--" + name);
        }
        return this;
    }

    /** Null and the empty text leave it out, as a variable that CI does not set gives those. */
    public Request option(String name, String value) {
        if (value != null && !value.isEmpty()) {
            options.add("--" + name + "=" + value);
        }
        return this;
    }

    public String check() throws Failure {
        return findings("check") ? null : "assertgap found gaps in the tests. See " + reports.resolve("check.html").toUri();
    }

    public String prove() throws Failure {
        return findings("prove") ? null : "Faults survived the tests. See " + reports.resolve("prove.html").toUri();
    }

    public String coverage() throws Failure {
        boolean isEnough = assertgap.show(command("coverage", paths));
        assertgap.save(command("coverage", paths, "--format=jacoco"), reports.resolve("coverage.xml"), true);
        assertgap.save(command("coverage", paths, "--format=lcov"), reports.resolve("coverage.info"), true);
        return isEnough ? null : "Too few lines are checked. See " + reports.resolve("coverage.xml").toUri();
    }

    public String fix(boolean asPatch) throws Failure {
        if (asPatch) {
            Path patch = reports.resolve("fix.patch");
            assertgap.save(command("fix", paths, "--dry-run"), patch, false);
            assertgap.host.info("The patch is " + patch);
        } else {
            assertgap.show(command("fix", paths));
        }
        return null;
    }

    public String reduce() throws Failure {
        Host host = assertgap.host;
        Path tier = reports.resolve(host.tierFile());
        assertgap.save(command("reduce", new ArrayList<>(), "--format=" + host.tierFormat()), tier, false);
        host.info("Run the tier with `" + host.commandForTier(tier) + "`");
        return null;
    }

    public String baseline() throws Failure {
        assertgap.show(command("baseline", new ArrayList<>()));
        return null;
    }

    private boolean findings(String name) throws Failure {
        Path stem = reports.resolve(name);
        return assertgap.show(command(name, paths, "--format=line", "--report=html=" + stem + ".html",
                "--report=sarif=" + stem + ".sarif", "--report=markdown=" + stem + ".md"));
    }

    private List<String> command(String name, List<String> subjects, String... fixed) {
        List<String> words = new ArrayList<>(Arrays.asList(name));
        words.addAll(subjects);
        words.addAll(Arrays.asList(fixed));
        words.addAll(options);
        words.addAll(furtherArguments);
        return words;
    }
}
