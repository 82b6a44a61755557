package assertgap.maven;

import assertgap.plugin.Assertgap;
import assertgap.plugin.Executable;
import assertgap.plugin.Failure;
import assertgap.plugin.Part;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** What all goals share: the executable, and the description of the reactor that it is given. */
abstract class AssertgapMojo extends AbstractMojo {
    /** Leaves this module out. */
    @Parameter(property = "assertgap.skip")
    boolean skip;

    /** A local executable, in place of the one in the repositories. */
    @Parameter(property = "assertgap.executable")
    private File executable;

    /** A local agent, in place of the one in the repositories. */
    @Parameter(property = "assertgap.agent")
    private File agent;

    @Parameter(defaultValue = "${session}", readonly = true)
    MavenSession session;

    @Parameter(defaultValue = "${project}", readonly = true)
    MavenProject project;

    @Inject
    private RepositorySystem repositorySystem;

    @Override
    public final void execute() throws MojoExecutionException, MojoFailureException {
        if (System.getenv(Assertgap.STARTED_BY_ASSERTGAP) != null) {
            return;
        }
        Reactor reactor = new Reactor(session);
        reactor.noteLibraries(project);
        try {
            execute(reactor);
        } catch (Failure failure) {
            throw new MojoExecutionException(failure.getMessage());
        }
    }

    abstract void execute(Reactor reactor) throws Failure, MojoFailureException;

    Assertgap assertgap(Reactor reactor) throws Failure {
        File program = find(Part.EXECUTABLE, executable);
        File jar = find(Part.AGENT, agent);
        return new Assertgap(new Executable(program, reactor.folder(), () -> reactor.describe(jar)), new MavenHost(getLog()));
    }

    private File find(Part part, File local) throws Failure {
        if (local != null) {
            return part.local(local);
        }
        Artifact artifact = new DefaultArtifact(Part.GROUP, part.artifact, part.classifier(), part.extension, Part.version());
        List<RemoteRepository> repositories = new ArrayList<>(project.getRemotePluginRepositories());
        repositories.addAll(project.getRemoteProjectRepositories());
        try {
            // Maven 3.8 lets parallel modules download one file over each other.
            synchronized (AssertgapMojo.class) {
                ArtifactRequest request = new ArtifactRequest(artifact, repositories, null);
                return repositorySystem.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile();
            }
        } catch (ArtifactResolutionException cause) {
            throw part.missing(cause.getMessage());
        }
    }
}
