package assertgap.gradle;

import javax.inject.Inject;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.TaskCollection;
import org.gradle.api.tasks.TaskContainer;
import org.gradle.api.tasks.compile.AbstractCompile;
import org.gradle.api.tasks.testing.Test;

/** The part in each project. The root's tasks name these tasks by path, and so never touch the project. */
final class ModulePlugin implements Plugin<Project> {
    static final String DESCRIBE = "assertgapDescribe";
    static final String AWAIT_TESTS = "assertgapAwaitTests";
    static final String RUN_TESTS = "assertgapRunTests";

    @Inject
    public ModulePlugin() {}

    @Override
    public void apply(Project project) {
        TaskContainer tasks = project.getTasks();
        TaskCollection<Test> tests = tasks.withType(Test.class);
        tests.configureEach(test -> {
            TestExtension extension = project.getObjects().newInstance(TestExtension.class);
            extension.getEnabled().convention(true);
            test.getExtensions().add(TestExtension.class, "assertgap", extension);
        });
        Provider<Session> session = Session.of(project);
        tasks.register(DESCRIBE, DescribeTask.class, task -> task.describe(project));
        tasks.register(AWAIT_TESTS, task -> task.mustRunAfter(tests, tasks.withType(AbstractCompile.class)));
        tasks.register(RUN_TESTS, task -> task.dependsOn(tests.named(name -> name.equals("test"))));
        if (AssertgapPlugin.isSkipped(project.getProviders())) {
            return;
        }
        project.getPluginManager().withPlugin("lifecycle-base", applied ->
                tasks.named("check", check -> check.dependsOn(":" + RootTasks.nameOf("check"))));
        // Late, so that the agent comes after JaCoCo's, whose checksums are of unchanged classes.
        project.afterEvaluate(evaluated -> tests.configureEach(test -> Attachment.add(test, session)));
    }
}
