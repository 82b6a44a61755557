package assertgap.maven;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Puts faults into the code, and reports those that no test notices. */
@Mojo(name = "prove", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class ProveMojo extends ReactorMojo {
    /** Takes only what has changed since this branch left the given git reference. */
    @Parameter(property = "assertgap.diff")
    private String diff;

    /** The least percentage of the faults that the tests must notice. */
    @Parameter(property = "assertgap.prove.failUnder")
    private String failUnder;

    @Override
    String perform(Request request) throws Failure {
        return request.option("diff", diff).option("fail-under", failUnder).prove();
    }
}
