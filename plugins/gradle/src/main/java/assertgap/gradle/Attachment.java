package assertgap.gradle;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.Directory;
import org.gradle.api.provider.Provider;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.testing.Test;
import org.gradle.process.CommandLineArgumentProvider;

/** The agent in one test task. Its records are outputs, so tests that are up to date or cached still give a trace. */
final class Attachment implements CommandLineArgumentProvider, Action<Task>, Spec<Task> {
    private final Provider<Session> session;
    private final Provider<Boolean> isEnabled;
    private final Provider<File> run;

    private Attachment(Provider<Session> session, Provider<Boolean> isEnabled, Provider<File> run) {
        this.session = session;
        this.isEnabled = isEnabled;
        this.run = run;
    }

    static void add(Test test, Provider<Session> session) {
        Attachment attachment = new Attachment(session, isEnabled(test), runFolder(test));
        test.usesService(session);
        test.dependsOn(RootTasks.PREPARE);
        test.getJvmArgumentProviders().add(attachment);
        test.getOutputs().upToDateWhen(attachment);
        test.doFirst(attachment);
        test.doLast(new KeepPrivate(attachment.run));
    }

    static Provider<Boolean> isEnabled(Test test) {
        return test.getExtensions().getByType(TestExtension.class).getEnabled();
    }

    static Provider<File> runFolder(Test test) {
        return test.getProject().getLayout().getBuildDirectory().dir("assertgap/" + test.getName()).map(Directory::getAsFile);
    }

    @Input
    public String getFingerprint() {
        return isEnabled.get() ? session.get().fingerprintOfRecords() : "";
    }

    @OutputDirectory
    public Provider<File> getRecords() {
        return run.map(folder -> new File(folder, "out"));
    }

    @OutputDirectory
    public Provider<File> getJournal() {
        return run.map(folder -> new File(folder, "journal"));
    }

    /** Gradle asks this of a task that it does not skip. Its records then either hold, or are about to be replaced. */
    @Override
    public boolean isSatisfiedBy(Task test) {
        session.get().runs.add(run.get());
        // Its time tells the executable which edits came too late for these classes.
        new File(run.get(), "sources").setLastModified(System.currentTimeMillis());
        return true;
    }

    @Override
    public void execute(Task test) {
        // Without the agent too, since that clears the records of the last run.
        session.get().attach(run.get());
    }

    @Override
    public List<String> asArguments() {
        return isEnabled.get() ? session.get().jvmOptions(run.get()) : Collections.emptyList();
    }

    /** Others read the build cache, and a JVM's launch holds its environment. So only the records stay among the outputs. */
    private static final class KeepPrivate implements Action<Task> {
        private final Provider<File> run;

        KeepPrivate(Provider<File> run) {
            this.run = run;
        }

        @Override
        public void execute(Task test) {
            Path folder = run.get().toPath();
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder.resolve("out"))) {
                for (Path file : files) {
                    if (!file.toString().endsWith(".records") && !file.endsWith("id")) {
                        Files.move(file, folder.resolve("private").resolve(file.getFileName()));
                    }
                }
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }
    }
}
