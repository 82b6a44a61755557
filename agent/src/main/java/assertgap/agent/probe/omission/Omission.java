package assertgap.agent.probe.omission;

import assertgap.agent.program.Registry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lines in which to leave out what a finding calls unchecked. Unlike a proof's fault, it can reach into a record's or
 * Lombok's code, and act there only beneath one statement.
 */
public final class Omission {
    static final List<Omission> ALL = new ArrayList<>();

    /** For each skippable instruction, the ids of the omissions that skip it. */
    private static final Registry<Set<String>> SKIPPERS = new Registry<>();
    /** For some ids, the statement that must be running if anything is to be skipped. */
    private static final Map<String, Caller> CALLERS = new HashMap<>();

    private static volatile String current = "";

    /** Several may share it, and then act together. */
    final String id;
    final String path;
    final int firstLine;
    final int lastLine;
    final boolean isField;
    /** The simple name of the field or the method. */
    final String member;

    private Omission(String id, String path, int firstLine, int lastLine, boolean isField, String member) {
        this.id = id;
        this.path = path;
        this.firstLine = firstLine;
        this.lastLine = lastLine;
        this.isField = isField;
        this.member = member;
    }

    public static void add(String id, String path, int firstLine, int lastLine, boolean isField, String member) {
        ALL.add(new Omission(id, path, firstLine, lastLine, isField, member));
    }

    /** Skips stores only beneath one statement, since the test may use the same setter itself. */
    public static void confine(String id, String packagePath, int firstLine, int lastLine) {
        CALLERS.put(id, new Caller(packagePath, firstLine, lastLine));
    }

    /** An empty id switches all off. */
    public static void switchOn(String id) {
        current = id;
    }

    /** A hook. */
    public static boolean skips(int instruction) {
        String id = current;
        return SKIPPERS.get(instruction).contains(id) && (!CALLERS.containsKey(id) || CALLERS.get(id).isRunning());
    }

    static int register(Set<String> ids) {
        return SKIPPERS.add(ids);
    }
}
