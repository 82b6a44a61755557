package assertgap.maven;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Shows which lines the tests run, which they check, and which are blind. */
@Mojo(name = "coverage", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class CoverageMojo extends ReactorMojo {
    /** The least percentage of the executable lines that must be checked. */
    @Parameter(property = "assertgap.coverage.failUnder")
    private String failUnder;

    @Override
    String perform(Request request) throws Failure {
        return request.option("fail-under", failUnder).coverage();
    }
}
