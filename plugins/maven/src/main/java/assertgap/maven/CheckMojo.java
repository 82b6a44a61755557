package assertgap.maven;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Reports the state changes that no assertion checks, and the tests that cannot fail. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class CheckMojo extends ReactorMojo {
    /** Takes each test's unchecked writes, even those that another test checks. */
    @Parameter(property = "assertgap.strict")
    private boolean strict;

    /** Takes only what has changed since this branch left the given git reference. */
    @Parameter(property = "assertgap.diff")
    private String diff;

    @Override
    String perform(Request request) throws Failure {
        return request.flag("strict", strict).option("diff", diff).check();
    }
}
