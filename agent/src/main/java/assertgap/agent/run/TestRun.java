package assertgap.agent.run;

import assertgap.agent.heap.Heap;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Walk;
import assertgap.agent.heap.Write;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.label.Slice;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Line;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Site;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** All that is recorded for one invocation of a test, or for what runs outside tests. Any thread may add to it. */
public final class TestRun {
    static final String OUT_OF_BUDGET = "it went past the agent's memory budget";

    /** Further writes of a site have only the site's atom: each new atom makes many new labels. */
    private static final int BODY_WRITES_PER_SITE = 8;
    private static final int FIXTURE_WRITES_PER_SITE = 4;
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
    Effort effort = new Effort();
    volatile boolean finished;
    /** Only what runs is recorded from now on. Each hook checks it first. */
    boolean coverageOnly;

    /** What other threads and the world outside the heap have been given or have computed. */
    int background;
    /** The parallel tests that may have been credited with what a shared thread did for this one. */
    final Set<TestRun> peers = ConcurrentHashMap.newKeySet();
    /** What lambdas have captured, for when another thread runs them. */
    int handedOff;
    /** What loggers and metrics have been given, and whether test code may read that. */
    private int logs;
    boolean watchesLogs;
    /** The subject of the latest fluent assertion, if it is a string. */
    String subjectText;

    private volatile String inexact;
    private final Hits hits = new Hits();
    private final Set<Shadow> given = new HashSet<>();
    private final Slice[] consumed = new Slice[Sink.ALL.length];
    /** Pairs of a label and a sink that are known to be in {@code consumed}. */
    private final int[] recent = new int[1 << 11];
    /** What only MockitoJUnitRunner's check for unused stubs depends on. Any test filter turns that check off. */
    private long[] checkedByRunner = Atoms.NONE;
    private final Set<CallSite> realCalls = ConcurrentHashMap.newKeySet();
    private final Set<Line> assertions = new HashSet<>();
    private final List<Write> writes = new ArrayList<>();
    private byte[] writeCounts = {};

    TestRun() {
        Arrays.setAll(consumed, sink -> new Slice());
    }

    public String id() {
        return id;
    }

    /** Why its slices cannot be trusted, or null. */
    public String inexact() {
        return inexact;
    }

    public BitSet points() {
        return hits.all();
    }

    public synchronized long[] consumed(Sink sink) {
        return Atoms.union(consumed[sink.ordinal()].atoms(), sink == Sink.ORACLE ? checkedByRunner : Atoms.NONE);
    }

    /** What the oracles depend on under a test filter, or null if that is the same. */
    public synchronized long[] checkedUnderFilter() {
        return checkedByRunner == Atoms.NONE ? null : consumed[Sink.ORACLE.ordinal()].atoms();
    }

    /** The calls that reached real code with no lines of its own: a library's, or generated code. */
    public Set<CallSite> realCalls() {
        return new HashSet<>(realCalls);
    }

    public synchronized int assertionCount() {
        return assertions.size();
    }

    /** The lines of the test's method whose assertions did not run. */
    public List<Line> idleAssertions() {
        List<Line> idle = new ArrayList<>();
        if (bodyMethod != null) {
            idle.addAll(bodyMethod.owner.assertionsOf(methodName));
            idle.removeIf(line -> hits.has(line.point));
        }
        return idle;
    }

    public synchronized List<Write> writes() {
        return new ArrayList<>(writes);
    }

    /** All that the test may get from another thread, or from outside the heap. */
    int awaited() {
        int label = background;
        for (TestRun peer : peers) {
            label = Labels.union(label, peer.background);
        }
        return label;
    }

    /** Takes in the uses that its peers' records have of its own writes. */
    void collectFromPeers() {
        for (TestRun peer : peers) {
            for (Sink sink : Sink.ALL) {
                consume(sink, Atoms.writes(peer.consumed(sink)));
            }
            if (peer.coverageOnly) {
                doubt("it shares a thread with a parallel test that is past its budget");
            }
        }
        peers.clear();
    }

    void hit(int point) {
        if (!hits.has(point)) {
            hits.add(point);
        }
    }

    void consume(Sink sink, int label) {
        int key = label << 3 | sink.ordinal();
        int position = key * 0x9E3779B9 >>> Integer.SIZE - 11;
        if (label != Labels.EMPTY && recent[position] != key && !coverageOnly) {
            consumed[sink.ordinal()].add(label);
            recent[position] = key;
        }
    }

    void consume(Sink sink, long[] atoms) {
        consumed[sink.ordinal()].add(atoms);
    }

    synchronized void checkByRunner(int label) {
        checkedByRunner = Atoms.union(checkedByRunner, Labels.atoms(label));
    }

    void log(int label) {
        logs = Labels.union(logs, label);
        if (watchesLogs || Runs.OUTSIDE.watchesLogs) {
            consume(Sink.ESCAPED, logs);
        }
    }

    void reached(CallSite site) {
        realCalls.add(site);
    }

    synchronized void asserted(Line line) {
        assertions.add(line);
    }

    void spend(int cost) {
        if (!coverageOnly && !effort.spend(cost)) {
            degrade("it makes over 250,000 calls, or loops many millions of times");
        }
    }

    boolean[] probes(int lastPoint) {
        return hits.probes(lastPoint);
    }

    /** A framework gave test code this object, which may be older than the test. */
    synchronized void given(Shadow object) {
        if (object != null && id != null) {
            given.add(object);
        }
    }

    /** Its slices will be incomplete, but still worth extending. */
    void doubt(String reason) {
        inexact = inexact == null ? reason : inexact;
    }

    void degrade(String reason) {
        doubt(reason);
        if (!coverageOnly) {
            coverageOnly = true;
            Plain.reset(true);
            forgetRecords();
        }
    }

    /** Code that was not followed may have read, or passed on, all that the test could reach of older objects. */
    void assumeAllWasRead() {
        List<Shadow> roots = new ArrayList<>(effort.hasReadStatics ? Collections.emptyList() : Heap.statics());
        effort.hasReadStatics = true;
        synchronized (this) {
            roots.addAll(given);
        }
        consume(Sink.ESCAPED, Walk.escapeAll(roots));
    }

    /** What runs outside tests gets a new budget with each test. */
    void resume() {
        effort = new Effort();
        coverageOnly = false;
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
            given.clear();
        }
        forgetRecords();
    }

    private void forgetRecords() {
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
        Arrays.stream(consumed).forEach(Slice::forgetPages);
        background = Labels.EMPTY;
        handedOff = Labels.EMPTY;
        logs = Labels.EMPTY;
        forgetShadows();
    }
}
