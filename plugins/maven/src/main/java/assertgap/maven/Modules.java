package assertgap.maven;

import assertgap.plugin.Description;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.maven.model.Build;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** Describes a module as Maven sees it now, with its parents and active profiles applied. */
final class Modules {
    private static final List<String> TEST_PLUGINS = Arrays.asList("maven-surefire-plugin", "maven-failsafe-plugin");

    private Modules() {}

    /** The libraries are null for a module in which no goal of ours has run. */
    static Description describe(MavenProject module, Collection<String> libraries) {
        Build build = module.getBuild();
        File output = new File(build.getDirectory());
        // Copies, as a parallel build may be adding to them.
        Description description = Description.ofModule(module.getGroupId() + ":" + module.getArtifactId(), module.getBasedir(), output)
                .addAll("production", new ArrayList<>(module.getCompileSourceRoots()))
                .addAll("tests", new ArrayList<>(module.getTestCompileSourceRoots()))
                .add("classes", build.getOutputDirectory())
                .add(new Description("run").add("folder", Reactor.runFolder(module)).add("reports", output));
        module.getDependencies().forEach(used -> description.add("uses", used.getGroupId() + ":" + used.getArtifactId()));
        if (libraries != null) {
            description.add(new Description("class-path").addAll("entry", libraries));
        }
        Description plugins = new Description("plugins");
        module.getBuildPlugins().stream()
                .filter(plugin -> TEST_PLUGINS.contains(plugin.getArtifactId()))
                .forEach(plugin -> plugins.add(describe(plugin)));
        return description.add(new Description("project").add(new Description("build").add(plugins)));
    }

    private static Description describe(Plugin plugin) {
        Description executions = new Description("executions");
        for (PluginExecution execution : plugin.getExecutions()) {
            executions.add(new Description("execution")
                    .add("id", execution.getId())
                    .add(new Description("goals").addAll("goal", execution.getGoals()))
                    .add(copy((Xpp3Dom) execution.getConfiguration())));
        }
        return new Description("plugin")
                .add("artifactId", plugin.getArtifactId())
                .add("version", String.valueOf(plugin.getVersion()))
                .add(copy((Xpp3Dom) plugin.getConfiguration()))
                .add(executions);
    }

    private static Description copy(Xpp3Dom element) {
        if (element == null) {
            return new Description("configuration");
        }
        Description copy = new Description(element.getName(), element.getValue() == null ? "" : element.getValue());
        for (Xpp3Dom child : element.getChildren()) {
            copy.add(copy(child));
        }
        return copy;
    }
}
