package assertgap.maven;

import assertgap.plugin.Failure;
import java.io.File;
import java.util.stream.Collectors;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Puts the agent into the JVMs of Surefire and Failsafe, so that the other goals have a trace of this build's tests. */
@Mojo(name = "attach", defaultPhase = LifecyclePhase.PROCESS_TEST_CLASSES,
        requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class AttachMojo extends AssertgapMojo {
    /** Unlike argLine, these add to whatever the pom gives the JVM. They follow JaCoCo, which must see unchanged classes. */
    private static final String[] PROPERTIES = {"maven.surefire.debug", "maven.failsafe.debug"};

    @Override
    void execute(Reactor reactor) throws Failure {
        boolean hasTests = new File(project.getBuild().getTestOutputDirectory()).isDirectory();
        if (skip || !hasTests && project.getPackaging().equals("pom")) {
            return;
        }
        String options = assertgap(reactor).attach(Reactor.runFolder(project)).stream()
                .map(AttachMojo::quoted)
                .collect(Collectors.joining(" "));
        for (String property : PROPERTIES) {
            String earlier = project.getProperties().getProperty(property, "");
            // `true` asks for a debugger, and is no option to add to.
            if (!earlier.equals("true") && !earlier.contains(options)) {
                project.getProperties().setProperty(property, (earlier.replaceAll("^false$", "") + " " + options).trim());
            }
        }
        reactor.noteRun(project);
    }

    /** Surefire splits at spaces outside quotes. */
    private static String quoted(String option) {
        return option.contains("'") ? '"' + option + '"' : "'" + option + "'";
    }
}
