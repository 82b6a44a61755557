package assertgap.agent.run;

import assertgap.agent.heap.Write;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Line;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** All that is recorded for one invocation of a test, or for what runs outside tests. Any thread may add to it. */
public final class TestRun {
    static final String OUT_OF_BUDGET = "it went past the agent's memory budget";

    /** Further writes of a site have only the site's atom: each new atom makes many new labels. */
    private static final int BODY_WRITES_PER_SITE = 8;
    private static final int FIXTURE_WRITES_PER_SITE = 4;
    /** A loop that has asserted this often, over this many calls, and shown nothing new, is not worth following. */
    private static final int MAX_REPEATED_CALLS = 200_000;
    private static final int MIN_REPEATED_ASSERTIONS = 1_000;
    /** Nor is one that has made this many calls and turns of loops, which takes the agent about ten seconds. */
    private static final int MAX_REPEATED_STEPS = 50_000_000;
    private static final AtomicInteger COUNT = new AtomicInteger();

    final Mocks mocks = new Mocks(this);
    final Response response = new Response();

    /** Of the next step. */
    long time = (long) COUNT.incrementAndGet() << Integer.SIZE;
    /** Null outside a test. */
    String id;
    /** The interned name of the test's method. */
    String methodName;
    /** The activation of that method, while it runs. */
    volatile Frame body;
    MethodInfo bodyMethod;
    Class<?> testClass;
    long startNanos;
    volatile boolean finished;
    /** Only what runs is recorded from now on. Each hook checks it first. */
    boolean coverageOnly;

    /** What other threads and the world outside the heap have been given or have computed. */
    int background;
    /** What lambdas have captured, for when another thread runs them. */
    int handedOff;
    /** What loggers and metrics have been given, and whether test code may read that. */
    int logs;
    boolean watchesLogs;
    /** The subject of the latest fluent assertion, if it is a string. */
    String subjectText;

    private volatile String inexact;
    private long[] hits = Atoms.NONE;
    private final long[][] consumed = new long[Sink.ALL.length][];
    /** For each sink, a label that is known to be in {@code consumed}. */
    private final int[] consumedLabels = new int[Sink.ALL.length];
    /** Pairs of a label and a sink that are known to be in {@code consumed}. */
    private final int[] recent = new int[1 << 11];
    private final Set<Line> assertions = new HashSet<>();
    private final List<Write> writes = new ArrayList<>();
    private byte[] writeCounts = {};
    /** Since anything new ran or was consumed. */
    private long repeatedCalls;
    private int repeatedAssertions;
    private int repeatedSteps;

    TestRun() {
        Arrays.fill(consumed, Atoms.NONE);
    }

    public String id() {
        return id;
    }

    /** Why its slices cannot be trusted, or null. */
    public String inexact() {
        return inexact;
    }

    public synchronized BitSet points() {
        return BitSet.valueOf(hits);
    }

    public synchronized long[] consumed(Sink sink) {
        return consumed[sink.ordinal()];
    }

    public synchronized int assertionCount() {
        return assertions.size();
    }

    /** The lines of the test's method whose assertions did not run. */
    public List<Line> idleAssertions() {
        List<Line> idle = new ArrayList<>();
        if (bodyMethod != null) {
            idle.addAll(bodyMethod.owner.assertionsOf(methodName));
            idle.removeIf(line -> wasHit(line.point));
        }
        return idle;
    }

    public synchronized List<Write> writes() {
        return new ArrayList<>(writes);
    }

    void hit(int point) {
        if (!wasHit(point)) {
            addHit(point);
        }
    }

    void consume(Sink sink, int label) {
        int key = label << 3 | sink.ordinal();
        int position = key * 0x9E3779B9 >>> Integer.SIZE - 11;
        if (label != Labels.EMPTY && recent[position] != key && !coverageOnly) {
            int before = consumedLabels[sink.ordinal()];
            int after = Labels.union(before, label);
            if (after != before) {
                consume(sink, Labels.atoms(label));
                consumedLabels[sink.ordinal()] = after;
            }
            recent[position] = key;
        }
    }

    synchronized void consume(Sink sink, long[] atoms) {
        long[] before = consumed[sink.ordinal()];
        consumed[sink.ordinal()] = Atoms.union(before, atoms);
        if (consumed[sink.ordinal()] != before) {
            progressed();
        }
    }

    synchronized void asserted(Line line) {
        assertions.add(line);
        if (++repeatedAssertions > MIN_REPEATED_ASSERTIONS && repeatedCalls > MAX_REPEATED_CALLS) {
            degrade("it repeats the same assertions many thousands of times");
        }
    }

    void called() {
        repeatedCalls++;
        stepped();
    }

    /** Counts a call, or a turn of a loop. */
    void stepped() {
        if (!coverageOnly && id != null && ++repeatedSteps > MAX_REPEATED_STEPS) {
            degrade("it repeats the same work many millions of times");
        }
    }

    /** Its slices will be incomplete, but still worth extending. */
    void doubt(String reason) {
        inexact = inexact == null ? reason : inexact;
    }

    void degrade(String reason) {
        doubt(reason);
        if (id != null && !coverageOnly) {
            coverageOnly = true;
            forgetShadows();
        }
    }

    /** Counts one more record for the site, if its share allows it. */
    boolean admitWrite(Site site, boolean inBody) {
        int position = 2 * site.ordinal + (inBody ? 1 : 0);
        byte[] counts = writeCounts;
        if (position >= counts.length) {
            counts = Arrays.copyOf(counts, 2 * position + 2);
            writeCounts = counts;
        }
        return counts[position] < (inBody ? BODY_WRITES_PER_SITE : FIXTURE_WRITES_PER_SITE) && ++counts[position] > 0;
    }

    synchronized void add(Write write) {
        writes.add(write);
    }

    /** Lets go of the shadows that it holds, which may lead to any number of others. */
    void forgetShadows() {
        synchronized (this) {
            writes.forEach(Write::forget);
            writes.clear();
        }
        mocks.clear();
        response.clear();
    }

    /** Drops the labels that it holds, before they are collected. */
    void forgetLabels() {
        Arrays.fill(recent, 0);
        Arrays.fill(consumedLabels, Labels.EMPTY);
        background = Labels.EMPTY;
        handedOff = Labels.EMPTY;
        logs = Labels.EMPTY;
        forgetShadows();
    }

    private boolean wasHit(int point) {
        long[] words = hits;
        return point >> 6 < words.length && (words[point >> 6] & 1L << point) != 0;
    }

    private synchronized void addHit(int point) {
        if (point >> 6 >= hits.length) {
            hits = Arrays.copyOf(hits, (point >> 6) + 64);
        }
        hits[point >> 6] |= 1L << point;
        progressed();
    }

    private void progressed() {
        repeatedCalls = 0;
        repeatedAssertions = 0;
        repeatedSteps = 0;
    }
}
