package assertgap.maven;

import assertgap.plugin.Assertgap;
import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/**
 * A goal for the whole reactor, since a test in any module may check the code of another. It works once, when the last
 * module reaches it, and with the settings of the first.
 */
abstract class ReactorMojo extends AssertgapMojo {
    /** The folder for the reports. */
    @Parameter(property = "assertgap.reports", defaultValue = "${project.build.directory}/assertgap-reports")
    private File reports;

    /** Further arguments for the command. */
    @Parameter(property = "assertgap.arguments")
    private List<String> arguments = new ArrayList<>();

    /** Whether findings, or a missed threshold, fail the build. */
    @Parameter(property = "assertgap.failOnFindings", defaultValue = "true")
    private boolean failOnFindings;

    @Parameter(defaultValue = "${mojoExecution}", readonly = true)
    private MojoExecution execution;

    /** Returns why the build should fail, or null. */
    abstract String perform(Request request) throws Failure;

    @Override
    final void execute(Reactor reactor) throws Failure, MojoFailureException {
        List<MavenProject> awaited = session.getProjects().stream().filter(this::runsIn).collect(Collectors.toList());
        Map<String, Optional<Callable<String>>> arrived = reactor.notes(execution.getGoal() + "@" + execution.getExecutionId());
        synchronized (arrived) {
            arrived.put(project.getId(), skip ? Optional.empty() : Optional.of(() -> work(reactor, chosen(awaited, arrived))));
            if (!awaited.stream().allMatch(module -> arrived.containsKey(module.getId()))) {
                getLog().info(skip ? "Skipped" : "Left until the last module");
                return;
            }
        }
        List<MavenProject> chosen = chosen(awaited, arrived);
        if (chosen.isEmpty()) {
            getLog().info("Skipped");
            return;
        }
        String complaint = call(arrived.get(chosen.get(0).getId()).get());
        if (complaint != null) {
            throw new MojoFailureException(complaint);
        }
    }

    private static List<MavenProject> chosen(List<MavenProject> awaited, Map<String, Optional<Callable<String>>> arrived) {
        return awaited.stream().filter(module -> arrived.get(module.getId()).isPresent()).collect(Collectors.toList());
    }

    private static String call(Callable<String> work) throws Failure {
        try {
            return work.call();
        } catch (RuntimeException bug) {
            throw bug;
        } catch (Exception failure) {
            // It may be the Failure of another class loader.
            throw new Failure(failure.getMessage());
        }
    }

    private String work(Reactor reactor, List<MavenProject> chosen) throws Failure {
        List<File> selected = sourceRoots(chosen);
        if (selected.isEmpty()) {
            getLog().info("No sources");
            return null;
        }
        if (selected.containsAll(sourceRoots(session.getAllProjects()))) {
            selected.clear();
        }
        Assertgap assertgap = assertgap(reactor);
        assertgap.collect(reactor.runs());
        String complaint = perform(new Request(assertgap, reports, selected, arguments));
        if (complaint != null && !failOnFindings) {
            getLog().warn(complaint);
            return null;
        }
        return complaint;
    }

    private static List<File> sourceRoots(List<MavenProject> modules) {
        return modules.stream()
                .flatMap(module -> Stream.of(module.getCompileSourceRoots(), module.getTestCompileSourceRoots()))
                .flatMap(roots -> new ArrayList<>(roots).stream())
                .map(File::new)
                .filter(File::isDirectory)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private boolean runsIn(MavenProject module) {
        if (execution.getSource() == MojoExecution.Source.CLI || module.getId().equals(project.getId())) {
            return true;
        }
        PluginExecution own = declaration(project);
        PluginExecution other = declaration(module);
        return own != null && other != null && other.getGoals().contains(execution.getGoal())
                && Objects.equals(own.getPhase(), other.getPhase());
    }

    private PluginExecution declaration(MavenProject module) {
        Plugin plugin = module.getPlugin(execution.getGroupId() + ":" + execution.getArtifactId());
        return plugin == null ? null : plugin.getExecutions().stream()
                .filter(declared -> declared.getId().equals(execution.getExecutionId()))
                .findFirst()
                .orElse(null);
    }
}
