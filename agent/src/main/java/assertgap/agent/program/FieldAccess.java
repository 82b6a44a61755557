package assertgap.agent.program;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** An instruction that reads or assigns a field. It is resolved when it first runs, once its class is loaded. */
public final class FieldAccess {
    private static final Map<String, FieldInfo> LIBRARY_FIELDS = new ConcurrentHashMap<>();

    public final boolean isStatic;
    public final SiteCache sites = new SiteCache();
    private final String owner;
    private final String name;
    private FieldInfo field;
    private boolean inLibrary;

    public FieldAccess(String owner, String name, boolean isStatic) {
        this.owner = owner;
        this.name = name;
        this.isStatic = isStatic;
    }

    public FieldInfo field() {
        FieldInfo known = field;
        return known != null ? known : resolve();
    }

    /** Code that is not instrumented may read it. Valid after {@link #field}. */
    public boolean inLibrary() {
        return inLibrary;
    }

    static FieldInfo libraryField(String name) {
        return LIBRARY_FIELDS.computeIfAbsent(name, key -> new FieldInfo(key, false, false));
    }

    private FieldInfo resolve() {
        ClassInfo type = Program.find(owner);
        FieldInfo found = type == null ? null : type.field(name);
        inLibrary = found == null;
        if (found == null) {
            // An inherited field is named through many subclasses.
            found = libraryField(isStatic ? owner + '.' + name : name);
        }
        field = found;
        return found;
    }
}
