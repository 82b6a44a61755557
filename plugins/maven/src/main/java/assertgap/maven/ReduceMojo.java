package assertgap.maven;

import assertgap.plugin.Failure;
import assertgap.plugin.Request;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Picks a fast tier of tests that still checks everything. */
@Mojo(name = "reduce", requiresDependencyCollection = ResolutionScope.TEST, threadSafe = true)
public final class ReduceMojo extends ReactorMojo {
    /** Keeps as much as fits in this time, such as 60 or 1.5m. */
    @Parameter(property = "assertgap.budget")
    private String budget;

    @Override
    String perform(Request request) throws Failure {
        return request.option("budget", budget).reduce();
    }
}
