package assertgap.maven;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Writes the missing assertions, keeping only those proved to catch the fault. */
@Mojo(name = "fix", requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class FixMojo extends ReactorMojo {
    /** Writes fix.patch among the reports, and changes no source. */
    @Parameter(property = "assertgap.patch")
    private boolean patch;

    @Override
    String perform(Request request) throws Failure {
        return request.fix(patch);
    }
}
