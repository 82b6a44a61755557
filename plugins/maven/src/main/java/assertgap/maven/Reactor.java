package assertgap.maven;

import assertgap.plugin.Description;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.SessionData;

/** The modules of one Maven session, and what the goals that ran in them have noted. */
final class Reactor {
    private final MavenSession session;

    Reactor(MavenSession session) {
        this.session = session;
    }

    static File runFolder(MavenProject module) {
        return new File(module.getBuild().getDirectory(), "assertgap");
    }

    /** The deepest that holds every module. */
    File folder() {
        Path shared = session.getAllProjects().get(0).getBasedir().toPath().normalize();
        for (MavenProject module : session.getAllProjects()) {
            while (shared.getParent() != null && !module.getBasedir().toPath().normalize().startsWith(shared)) {
                shared = shared.getParent();
            }
        }
        return shared.toFile();
    }

    /** Maven has a module's transitive dependencies ready only while a goal runs in it. */
    void noteLibraries(MavenProject module) {
        notes("libraries").put(module.getId(), module.getArtifacts().stream()
                .map(artifact -> artifact.getGroupId() + ":" + artifact.getArtifactId())
                .collect(Collectors.toCollection(TreeSet::new)));
    }

    void noteRun(MavenProject module) {
        notes("runs").put(module.getId(), runFolder(module));
    }

    Collection<File> runs() {
        return this.<File>notes("runs").values();
    }

    Description describe(File agent) {
        Description build = Description.ofBuild(agent, launcher());
        Map<String, Collection<String>> libraries = notes("libraries");
        session.getAllProjects().forEach(module -> build.add(Modules.describe(module, libraries.get(module.getId()))));
        return build;
    }

    /** By module. Values must be of the JDK's types, since modules may load the plugin in different class loaders. */
    @SuppressWarnings("unchecked")
    <T> Map<String, T> notes(String topic) {
        SessionData data = session.getRepositorySession().getData();
        data.set("assertgap." + topic, null, new ConcurrentHashMap<>());
        return (Map<String, T>) data.get("assertgap." + topic);
    }

    /** Without the user's properties, which may hold secrets: the command is shown in logs. */
    private List<String> launcher() {
        File script = new File(System.getProperty("maven.home"), File.separatorChar == '\\' ? "bin/mvn.cmd" : "bin/mvn");
        if (!script.isFile()) {
            return new ArrayList<>();
        }
        MavenExecutionRequest request = session.getRequest();
        List<String> words = new ArrayList<>(Arrays.asList(script.getPath()));
        words.add("-Dmaven.repo.local=" + request.getLocalRepository().getBasedir());
        if (request.isOffline()) {
            words.add("-o");
        }
        if (request.getUserSettingsFile() != null && request.getUserSettingsFile().isFile()) {
            words.addAll(Arrays.asList("-s", request.getUserSettingsFile().getAbsolutePath()));
        }
        request.getActiveProfiles().forEach(profile -> words.add("-P" + profile));
        request.getInactiveProfiles().forEach(profile -> words.add("-P-" + profile));
        return words;
    }
}
