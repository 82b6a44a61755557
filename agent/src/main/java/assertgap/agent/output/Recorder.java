package assertgap.agent.output;

import assertgap.agent.boundary.Boundaries;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Step;
import assertgap.agent.heap.Write;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.ClassInfo;
import assertgap.agent.program.Program;
import assertgap.agent.program.Role;
import assertgap.agent.program.Site;
import assertgap.agent.program.SourceFile;
import assertgap.agent.run.Runs;
import assertgap.agent.run.Sink;
import assertgap.agent.run.TestRun;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Writes down what each test did as it ends. It states facts; the verdicts are made in Rust. */
public final class Recorder implements Boundaries.Listener {
    private static final Sink[] SINKS = Sink.values();

    private final Journal journal;

    public Recorder(Journal journal) {
        this.journal = journal;
    }

    @Override
    public void started(String testId) {
        Runs.start(testId);
    }

    @Override
    public void finished(String testId, Boundaries.Outcome outcome) {
        Runs.finish((run, nanos) -> write(run, outcome.name(), nanos));
    }

    /** The JVM is ending. */
    public void close() {
        Runs.running().forEach(run -> write(run, "UNFINISHED", 0));
        write(Runs.OUTSIDE, "PASSED", 0);
    }

    private void write(TestRun run, String outcome, long nanos) {
        Json json = new Json().open("test").field("id", run.id()).field("outcome", outcome).field("nanos", nanos);
        json.field("assertions", run.assertionCount()).field("inexact", run.inexact());
        json.numbers("idle", run.idleAssertions().stream().map(line -> line.number).collect(Collectors.toList()));
        json.numbers("points", run.points().stream()::iterator).list("sinks");
        long[][] consumed = new long[SINKS.length][];
        for (Sink sink : SINKS) {
            consumed[sink.ordinal()] = run.consumed(sink);
            json.row((Object) Atoms.points(consumed[sink.ordinal()]));
        }
        addWrites(json.endList(), run.writes(), consumed);
        long[] underFilter = run.checkedUnderFilter();
        json.field("under_filter", underFilter == null ? null : Atoms.points(underFilter));
        addRealCalls(json, run.realCalls());
        writeAfterNewSites(json.close());
    }

    /** Leaves out what the agent understands, such as assertions, loggers and collections. */
    private static void addRealCalls(Json json, Set<CallSite> calls) {
        Set<String> libraryClasses = new TreeSet<>();
        Set<String> derivedMethods = new TreeSet<>();
        for (CallSite call : calls) {
            boolean leaves = call.has(Role.REQUESTS) || call.has(Role.EXTERNAL) || call.has(Role.REFLECTS) && !call.has(Role.PLAIN);
            if (call.hasAnyRole() && !leaves || call.owner.startsWith("[")) {
                continue;
            }
            ClassInfo own = Program.find(call.owner);
            if (own == null) {
                libraryClasses.add(call.owner);
            } else if (own.source.kind != SourceFile.Kind.TEST) {
                derivedMethods.add(call.member());
            }
        }
        json.strings("library_classes", libraryClasses).strings("derived_methods", derivedMethods);
    }

    private synchronized void writeAfterNewSites(Json test) {
        for (Site site : Site.takeNew()) {
            Json json = new Json().open("site").field("point", site.point).field("line", site.line.point);
            journal.write(json.field("kind", site.kind.name()).field("member", site.member).close());
        }
        journal.write(test);
    }

    private static void addWrites(Json json, List<Write> writes, long[][] consumed) {
        Map<List<Object>, Boolean> updates = new HashMap<>();
        Set<List<Object>> rows = new LinkedHashSet<>();
        for (Write write : writes) {
            if (!write.unchanged && write.site.kind != Site.Kind.MOCK_CALL && write.site.kind != Site.Kind.PROPERTY) {
                boolean checked = Atoms.strength(consumed[Sink.ORACLE.ordinal()], write.atom) > 0;
                updates.merge(Arrays.asList(write.site, write.object), checked, Boolean::logicalOr);
            }
            if (write.step.inBody()) {
                rows.add(rowOf(write, consumed));
            }
        }
        json.field("updates", updates.size()).field("checked_updates", updates.values().stream().filter(checked -> checked).count());
        json.list("writes");
        rows.forEach(row -> json.row(row.toArray()));
        json.endList();
    }

    /** In the order of {@code Write} in {@code src/trace/record/format.rs}. */
    private static List<Object> rowOf(Write write, long[][] consumed) {
        Shadow object = write.object;
        Step step = write.step;
        Shadow output = object.birth == step ? object.nearest(owner -> owner.outputOf == step) : null;
        Shadow held = object.birth == step ? object : object.nearest(owner -> owner.variable != null);
        String type = held == null || held.type == null ? "" : held.type.getName();
        String path = held == null ? "" : String.join(" ", object.pathFrom(held));
        return Arrays.asList(write.site.point, step.line, step.entry.point, held == null ? null : held.variable, type, path,
                output == null ? null : output.recipient, factsOf(write), strengths(write, consumed));
    }

    /** Two bits for each sink. */
    private static int strengths(Write write, long[][] consumed) {
        int strengths = 0;
        for (int sink = 0; sink < consumed.length; sink++) {
            strengths |= Atoms.strength(consumed[sink], write.atom) << 2 * sink;
        }
        return strengths;
    }

    /** One bit for each, in the order of {@code Fact} in {@code src/trace/record/format.rs}. */
    private static int factsOf(Write write) {
        boolean[] facts = {
            write.unchanged,
            write.lasts(),
            write.wasPassedIn(),
            write.object.birth == write.step,
            write.isFromInput(),
            Labels.holdsByValue(write.value, Atoms.CLOCK),
            write.step.entry.isConstructor,
            write.frees,
        };
        int bits = 0;
        for (int i = 0; i < facts.length; i++) {
            bits |= facts[i] ? 1 << i : 0;
        }
        return bits;
    }
}
