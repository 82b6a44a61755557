package assertgap.gradle;

import assertgap.plugin.Description;
import java.io.File;
import java.util.ArrayList;
import java.util.Set;
import java.util.TreeSet;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ComponentIdentifier;
import org.gradle.api.artifacts.component.ModuleComponentIdentifier;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.ResolutionResult;
import org.gradle.api.artifacts.result.UnresolvedDependencyResult;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.TestFrameworkOptions;
import org.gradle.api.tasks.testing.junit.JUnitOptions;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;

/** Describes a project as Gradle has configured it. */
final class Modules {
    private Modules() {}

    static Description describe(Project project) {
        File output = project.getLayout().getBuildDirectory().get().getAsFile();
        Description module = Description.ofModule(project.getBuildTreePath(), project.getProjectDir(), output);
        Set<File> testClasses = new TreeSet<>();
        for (Test test : new ArrayList<>(project.getTasks().withType(Test.class))) {
            if (test.getTestClassesDirs() != null) {
                testClasses.addAll(test.getTestClassesDirs().getFiles());
            }
            module.add(describe(test));
        }
        SourceSetContainer sets = project.getExtensions().findByType(SourceSetContainer.class);
        // As in Android, which keeps its sources elsewhere.
        if (sets == null || sets.findByName(SourceSet.MAIN_SOURCE_SET_NAME) == null) {
            return module;
        }
        Set<String> used = new TreeSet<>();
        boolean isResolved = true;
        for (SourceSet set : sets) {
            boolean hasTests = set.getOutput().getClassesDirs().getFiles().stream().anyMatch(testClasses::contains);
            // What another set is for, such as fixtures or benchmarks, the build does not know either.
            if (SourceSet.isMain(set)) {
                addRoots(module, "production", set);
                module.addAll("classes", set.getOutput().getClassesDirs().getFiles());
            } else if (hasTests) {
                addRoots(module, "tests", set);
            }
            if (hasTests || SourceSet.isMain(set)) {
                isResolved &= addComponents(used, project.getConfigurations().getByName(set.getRuntimeClasspathConfigurationName()));
            }
        }
        return isResolved ? module.add(new Description("class-path").addAll("entry", used)) : module.addAll("uses", used);
    }

    private static void addRoots(Description module, String role, SourceSet set) {
        module.addAll(role, set.getAllJava().getSrcDirs()).addAll(role, set.getOutput().getGeneratedSourcesDirs().getFiles());
    }

    /** Needs only the dependencies' metadata. False if some cannot be found. */
    private static boolean addComponents(Set<String> used, Configuration classPath) {
        ResolutionResult graph = classPath.getIncoming().getResolutionResult();
        graph.allComponents(component -> used.add(idOf(component.getId())));
        return graph.getAllDependencies().stream().noneMatch(UnresolvedDependencyResult.class::isInstance);
    }

    private static String idOf(ComponentIdentifier component) {
        if (component instanceof ModuleComponentIdentifier) {
            return ((ModuleComponentIdentifier) component).getGroup() + ":" + ((ModuleComponentIdentifier) component).getModule();
        }
        return component instanceof ProjectComponentIdentifier
                ? ((ProjectComponentIdentifier) component).getBuildTreePath()
                : component.getDisplayName();
    }

    private static Description describe(Test test) {
        TestFrameworkOptions options = test.getOptions();
        String framework = options instanceof JUnitPlatformOptions ? "junit-platform" : options instanceof JUnitOptions ? "junit" : "testng";
        Description run = new Description("run").add("framework", framework);
        run.addAll("include", test.getIncludes()).addAll("exclude", test.getExcludes());
        run.addAll("include-tests", test.getFilter().getIncludePatterns()).addAll("exclude-tests", test.getFilter().getExcludePatterns());
        if (Attachment.isEnabled(test).get()) {
            run.add("folder", Attachment.runFolder(test).get());
            run.add("reports", test.getReports().getJunitXml().getOutputLocation().get().getAsFile());
        }
        return run;
    }
}
