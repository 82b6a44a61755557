package assertgap.maven;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Accepts today's findings, so that only new ones fail the build. */
@Mojo(name = "baseline", requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class BaselineMojo extends ReactorMojo {
    /** Takes each test's unchecked writes, even those that another test checks. */
    @Parameter(property = "assertgap.strict")
    private boolean strict;

    /** Only removes the entries that are mended. */
    @Parameter(property = "assertgap.prune")
    private boolean prune;

    @Override
    String perform(Request request) throws Failure {
        return request.flag("strict", strict).flag("prune", prune).baseline();
    }
}
