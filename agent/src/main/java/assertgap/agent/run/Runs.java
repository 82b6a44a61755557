package assertgap.agent.run;

import assertgap.agent.heap.Budget;
import assertgap.agent.heap.Census;
import assertgap.agent.heap.Heap;
import assertgap.agent.label.Labels;
import java.util.ArrayList;
import java.util.List;

/** Starts and ends the records of tests, and frees labels and shadows between them. */
public final class Runs {
    /** Static initialisers, providers and class-level fixtures. */
    public static final TestRun OUTSIDE = new TestRun();

    /** How long a new test waits for parallel ones to end, when a collection is due. */
    private static final long DRAIN_MILLIS = 500;
    private static final List<TestRun> RUNNING = new ArrayList<>();

    /** The running test that started last, or null. */
    static volatile TestRun latest;
    /** Whether several tests are running. */
    static volatile boolean overlap;
    private static long nextDrainNanos = System.nanoTime();

    private Runs() {}

    /** Called on the test's thread. */
    public static void start(String id) {
        awaitCollection();
        TestRun run = ThreadState.current().start(id);
        run.startNanos = System.nanoTime();
        synchronized (RUNNING) {
            if (RUNNING.isEmpty()) {
                doubtIfExhausted(OUTSIDE);
            }
            takeCensusIfDue();
            RUNNING.add(run);
            latest = run;
            overlap = RUNNING.size() > 1;
            resumeOutside();
        }
    }

    /** Called on the test's thread. The reporter gets the record and the time that the test took. */
    public static void finish(Reporter reporter) {
        TestRun run = ThreadState.current().finish();
        if (run == null) {
            return;
        }
        run.finished = true;
        doubtIfExhausted(run);
        run.collectFromPeers();
        if (run.inexact() != null) {
            run.assumeAllWasRead();
        }
        reporter.report(run, System.nanoTime() - run.startNanos);
        run.forgetShadows();
        synchronized (RUNNING) {
            RUNNING.remove(run);
            latest = RUNNING.isEmpty() ? null : RUNNING.get(RUNNING.size() - 1);
            overlap = RUNNING.size() > 1;
            takeCensusIfDue();
            resumeOutside();
            if (RUNNING.isEmpty() && Labels.needsCollection()) {
                OUTSIDE.forgetLabels();
                Labels.collect(Heap::markLabels);
            }
            if (RUNNING.isEmpty()) {
                RUNNING.notifyAll();
            }
        }
    }

    public static List<TestRun> running() {
        synchronized (RUNNING) {
            return new ArrayList<>(RUNNING);
        }
    }

    private static void resumeOutside() {
        if (OUTSIDE.coverageOnly) {
            OUTSIDE.assumeAllWasRead();
        }
        OUTSIDE.resume();
        Plain.reset(RUNNING.stream().anyMatch(run -> run.coverageOnly));
    }

    private static void doubtIfExhausted(TestRun run) {
        if (Labels.isExhausted()) {
            run.doubt(TestRun.OUT_OF_BUDGET);
        }
    }

    /** Parallel tests hold it up only until the budget is spent, when they can no longer be followed anyway. */
    private static void takeCensusIfDue() {
        if (RUNNING.isEmpty() ? Budget.needsCensus() : Budget.isExhausted()) {
            RUNNING.forEach(run -> run.degrade(TestRun.OUT_OF_BUDGET));
            OUTSIDE.forgetShadows();
            Census.take().stream().forEach(label -> OUTSIDE.consume(Sink.ESCAPED, Labels.atoms(label)));
        }
    }

    private static void awaitCollection() {
        synchronized (RUNNING) {
            boolean isDue = Labels.needsCollection() || Budget.needsCensus();
            if (RUNNING.isEmpty() || !isDue || System.nanoTime() - nextDrainNanos < 0) {
                return;
            }
            try {
                RUNNING.wait(DRAIN_MILLIS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
            // Behind a long test, waiting must not become most of the run.
            nextDrainNanos = System.nanoTime() + 10 * DRAIN_MILLIS * 1_000_000;
        }
    }

    public interface Reporter {
        void report(TestRun run, long nanos);
    }
}
