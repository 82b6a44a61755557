package assertgap.gradle;

import assertgap.plugin.Assertgap;
import org.gradle.api.GradleException;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.initialization.Settings;
import org.gradle.api.plugins.PluginAware;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.util.GradleVersion;

/** Applies to a whole build, from its settings or from its root project. Only the first suits isolated projects. */
public final class AssertgapPlugin implements Plugin<PluginAware> {
    static final String SKIP = "assertgap.skip";

    @Override
    public void apply(PluginAware target) {
        if (GradleVersion.current().compareTo(GradleVersion.version("8.8")) < 0) {
            throw new GradleException("The assertgap plugin needs Gradle 8.8 or later.");
        }
        if (target instanceof Settings) {
            Settings settings = (Settings) target;
            settings.getGradle().getLifecycle().beforeProject(project -> project.getPluginManager().apply(ModulePlugin.class));
            settings.getGradle().rootProject(root -> RootTasks.register(root, settings.getBuildscript()));
        } else if (target instanceof Project && target.getPlugins().hasPlugin(ModulePlugin.class)) {
            return;
        } else if (target instanceof Project && ((Project) target).getPath().equals(":")) {
            Project root = (Project) target;
            root.getAllprojects().forEach(project -> project.getPluginManager().apply(ModulePlugin.class));
            RootTasks.register(root, root.getBuildscript());
        } else {
            throw new GradleException("Apply the assertgap plugin once, in settings.gradle or in the root project: "
                    + "a test in any project may check the code of another.");
        }
    }

    static boolean isSkipped(ProviderFactory providers) {
        return !providers.gradleProperty(SKIP).getOrElse("false").equals("false")
                || providers.environmentVariable(Assertgap.STARTED_BY_ASSERTGAP).isPresent();
    }
}
