package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.label.Labels;
import assertgap.agent.program.MethodInfo;
import java.util.List;

/** While tests run in parallel, a pool's thread may work for any of them, whichever test started it. */
final class SharedThreads {
    private SharedThreads() {}

    /** Returns the likeliest test for a task, and lets all the others see what the task does. */
    static TestRun assign(Frame task, TestRun starter) {
        List<TestRun> running = Runs.running();
        Shadow self = task.findShadow(task.self);
        TestRun likeliest = running.stream().filter(run -> wrote(run, task.method) || built(run, self)).findFirst().orElse(starter);
        for (TestRun other : running) {
            if (other != likeliest) {
                other.peers.add(likeliest);
                likeliest.handedOff = Labels.union(likeliest.handedOff, other.handedOff);
            }
        }
        return likeliest;
    }

    private static boolean wrote(TestRun run, MethodInfo lambda) {
        MethodInfo test = run.bodyMethod;
        return test != null && lambda.enclosing == test.name && lambda.owner == test.owner;
    }

    private static boolean built(TestRun run, Shadow object) {
        return object != null && object.birth != null && object.birth.isInRunOf(run.time);
    }
}
