package assertgap.agent.probe;

import assertgap.agent.program.Sources;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Called from the drafts of tests that `fix` writes. At a place in a test it lists the claims that hold there, best
 * first, for src/fix/records.rs to read: a line for each visit, with tabs between claims.
 */
public final class Probe {
    /** A loop or a provider can bring a test here endlessly. The proof still sees every visit. */
    private static final int VISITS_RECORDED = 100;

    private static final Map<String, Integer> VISITS = new HashMap<>();

    private Probe() {}

    /** Takes a line of the configuration whose first cell is {@code probe}. */
    public static void configure(String[] cells) {}

    /** Called in a worker, after the runner has added its own transformers. */
    public static void install(Instrumentation instrumentation, Sources sources) {}

    /** Called before the fixtures of a test that the runner was given an order for. */
    public static void begin(String order) {}

    /** The reply to that order. */
    public static String end() {
        return "";
    }

    /**
     * @param member the written field, as in shop.Cart.total, or with no observers the method called on a mock
     */
    public static void look(String records, String label, Class<?> neighbour, List<Object[]> variables, String member,
            String[] observers) throws IOException {
        if (isRepetitive(label)) {
            return;
        }
        Scope scope = new Scope(neighbour, variables);
        List<String> claims = new ArrayList<>();
        if (observers.length == 0) {
            claims.addAll(Verifications.of(scope, member.substring(member.lastIndexOf('.') + 1)));
        }
        List<Term> subjects = Subjects.find(scope, member.substring(0, Math.max(0, member.lastIndexOf('.'))));
        for (String observer : observers) {
            for (Term subject : subjects) {
                for (Term observed : Observers.apply(scope, subject, observer)) {
                    claims.addAll(Claims.about(scope, observed));
                }
            }
        }
        append(records, label + "\t" + String.join("\t", claims));
    }

    /** Notes whether a finished assertion held. */
    public static void note(String records, String label, boolean held) throws IOException {
        String line = label + "\t" + (held ? "held" : "failed");
        if (!isRepetitive(line)) {
            append(records, line);
        }
    }

    private static synchronized boolean isRepetitive(String key) {
        return VISITS.merge(key, 1, Integer::sum) > VISITS_RECORDED;
    }

    /** One write, so that the lines of several JVMs do not mix. */
    private static void append(String records, String line) throws IOException {
        try (OutputStream file = new FileOutputStream(records, true)) {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }
}
