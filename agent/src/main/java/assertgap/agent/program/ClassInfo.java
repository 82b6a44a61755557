package assertgap.agent.program;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An instrumented class. Names are internal, as in {@code shop/Cart}. */
public final class ClassInfo {
    public final String name;
    public final SourceFile source;
    /** Its interfaces, and last its superclass. */
    private final List<String> supertypes;
    private final WeakReference<ClassLoader> loader;
    private final Map<String, FieldInfo> fields = new HashMap<>();
    private final Map<String, List<Line>> assertions = new HashMap<>();

    public ClassInfo(String name, SourceFile source, List<String> supertypes, ClassLoader loader) {
        this.name = name;
        this.source = source;
        this.supertypes = supertypes;
        this.loader = new WeakReference<>(loader);
    }

    public void declare(String field, boolean synthetic, boolean isVolatile) {
        boolean isState = source.kind == SourceFile.Kind.PRODUCTION && !synthetic;
        fields.put(field, new FieldInfo(name.replace('/', '.') + '.' + field, isState, isVolatile));
    }

    /** Of a field that this class's code names. False if its class is yet to be loaded. */
    public boolean isVolatile(String owner, String field) {
        ClassInfo type = owner.equals(name) ? this : Program.find(owner);
        FieldInfo found = type == null ? null : type.field(field);
        return found != null && found.isVolatile;
    }

    public boolean declares(String field) {
        return field(field) != null;
    }

    /** The lines that hold an assertion, in the methods of this name and their lambdas. Filled as it is instrumented. */
    public synchronized List<Line> assertionsOf(String method) {
        return assertions.computeIfAbsent(method, key -> new ArrayList<>());
    }

    ClassLoader loader() {
        return loader.get();
    }

    /** Null if a library declares it. */
    FieldInfo field(String field) {
        FieldInfo found = fields.get(field);
        for (int i = 0; found == null && i < supertypes.size(); i++) {
            ClassInfo supertype = Program.find(supertypes.get(i));
            found = supertype == null ? null : supertype.field(field);
        }
        return found;
    }
}
