package assertgap.gradle;

import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Joins the records of the test tasks into the trace. */
@UntrackedTask(because = "the executable knows whether its trace is up to date")
public abstract class TraceTask extends SessionTask {
    @TaskAction
    void collect() {
        Session session = getSession().get();
        setDidWork(session.call(assertgap -> assertgap.collect(session.runs)));
    }
}
