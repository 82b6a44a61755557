package assertgap.gradle;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.initialization.dsl.ScriptHandler;
import org.gradle.api.tasks.TaskProvider;

/** The tasks of the whole build. */
final class RootTasks {
    static final String PREPARE = ":assertgapPrepare";
    private static final String TRACE = ":assertgapTrace";

    private final Project root;

    private RootTasks(Project root) {
        this.root = root;
    }

    /** The script is the one that asked for the plugin. */
    static void register(Project root, ScriptHandler script) {
        new RootTasks(root).register(script);
    }

    static String nameOf(String goal) {
        return "assertgap" + goal.substring(0, 1).toUpperCase(Locale.ROOT) + goal.substring(1);
    }

    private void register(ScriptHandler script) {
        boolean isSkipped = AssertgapPlugin.isSkipped(root.getProviders());
        root.getTasks().withType(SessionTask.class).configureEach(task -> task.setEnabled(!isSkipped));
        root.getTasks().register(PREPARE.substring(1), PrepareTask.class, task -> {
            if (!isSkipped) {
                task.prepare(root, script);
                task.dependsOn(inEachProject(ModulePlugin.DESCRIBE));
            }
        });
        root.getTasks().register(TRACE.substring(1), TraceTask.class, task -> {
            describe(task, "Joins what the agent recorded in the test tasks into a trace.");
            task.dependsOn(PREPARE, inEachProject(ModulePlugin.AWAIT_TESTS));
        });
        add("check", CheckTask.class, "Reports state changes that no assertion checks, and tests that cannot fail.")
                .configure(task -> {
                    task.writes("check.html", "check.sarif", "check.md");
                    task.getOutputs().upToDateWhen(it -> !((CheckTask) it).getDiff().isPresent());
                });
        addAfterTests("coverage", CoverageTask.class, "Shows which lines the tests run, which they check, and which are blind.")
                .configure(task -> task.writes("coverage.xml", "coverage.info"));
        addAfterTests("reduce", ReduceTask.class, "Picks a fast tier of tests that still checks everything.")
                .configure(task -> task.writes(new GradleHost().tierFile()));
        addAfterTests("prove", ProveTask.class, "Puts faults into the code, and reports those that no test notices.");
        addAfterTests("fix", FixTask.class, "Writes the missing assertions that are proved to catch a fault.");
        addAfterTests("baseline", BaselineTask.class, "Accepts today's findings, so that only new ones fail the build.");
    }

    private <T extends GoalTask> TaskProvider<T> addAfterTests(String goal, Class<T> type, String description) {
        TaskProvider<T> task = add(goal, type, description);
        task.configure(it -> it.dependsOn(inEachProject(ModulePlugin.RUN_TESTS)));
        return task;
    }

    private <T extends GoalTask> TaskProvider<T> add(String goal, Class<T> type, String description) {
        return root.getTasks().register(nameOf(goal), type, task -> {
            describe(task, description);
            task.dependsOn(TRACE);
            task.getReports().convention(root.getLayout().getBuildDirectory().dir("reports/assertgap"));
            task.getFailOnFindings().convention(true);
        });
    }

    private static void describe(Task task, String description) {
        task.setGroup("verification");
        task.setDescription(description);
    }

    private List<String> inEachProject(String task) {
        return root.getAllprojects().stream()
                .map(project -> project.getPath().replaceAll(":$", "") + ":" + task)
                .collect(Collectors.toList());
    }
}
