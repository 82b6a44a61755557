package assertgap.agent.worker;

import assertgap.agent.boundary.Boundaries;
import assertgap.agent.boundary.Boundaries.Outcome;
import assertgap.agent.fault.Fuel;
import assertgap.agent.fault.Survey;
import assertgap.agent.fault.Switch;
import assertgap.agent.held.Watch;
import assertgap.agent.output.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What happens in one run of some tests of a class. */
final class Run implements Boundaries.Listener {
    /** Stands for all that runs around the tests. */
    private static final String AROUND = "";

    /** Each may be null. */
    Survey survey;
    Watch watch;

    private final Set<String> wanted;
    private final Map<String, Tally> tallies = new LinkedHashMap<>();
    private String current = AROUND;
    private long[] meters = meters();
    private String firstFailed;

    private static final class Tally {
        final Map<Integer, Long> infections = new TreeMap<>();
        final long[] spent = new long[3];
        Outcome outcome = Outcome.SKIPPED;
        int invocations;
    }

    Run(Set<String> wanted) {
        this.wanted = wanted;
    }

    @Override
    public synchronized void started(String testId) {
        // A test may run other tests, on another thread.
        if (wanted.contains(testId)) {
            passTo(testId);
        }
    }

    @Override
    public synchronized void finished(String testId, Outcome outcome) {
        if (!wanted.contains(testId)) {
            return;
        }
        if (watch != null) {
            watch.invocationEnded();
        }
        passTo(AROUND);
        Tally tally = tallyOf(testId);
        tally.invocations++;
        tally.outcome = outcome.compareTo(tally.outcome) > 0 ? outcome : tally.outcome;
        if (outcome == Outcome.FAILED && firstFailed == null) {
            firstFailed = testId;
            // The rest could only hang, or leave more dirt behind.
            Switch.turnOff();
        }
    }

    synchronized boolean hasFailed() {
        return firstFailed != null;
    }

    synchronized void describe(Json json) {
        passTo(AROUND);
        json.field("first_failed", firstFailed).list("tests");
        tallies.forEach((id, tally) -> {
            long[] pairs = new long[2 * tally.infections.size()];
            int index = 0;
            for (Map.Entry<Integer, Long> fault : tally.infections.entrySet()) {
                pairs[index++] = fault.getKey();
                pairs[index++] = fault.getValue();
            }
            json.row(id, tally.outcome.name(), tally.spent, tally.invocations, pairs);
        });
        json.endList().list("initialisers");
        if (survey != null) {
            survey.initialisers.forEach((fault, paths) -> paths.forEach(path -> json.row(fault, path)));
        }
        json.endList();
    }

    /** Puts what was spent and reached so far down to the current test. */
    private void passTo(String next) {
        Tally tally = tallyOf(current);
        if (survey != null) {
            survey.moveInto(tally.infections);
        }
        long[] now = meters();
        for (int index = 0; index < now.length; index++) {
            tally.spent[index] += Math.max(0, now[index] - meters[index]);
        }
        meters = now;
        current = next;
    }

    private static long[] meters() {
        return new long[] {System.nanoTime(), Fuel.ticks(), Fuel.bytes()};
    }

    private Tally tallyOf(String testId) {
        tallies.putIfAbsent(testId, new Tally());
        return tallies.get(testId);
    }
}
