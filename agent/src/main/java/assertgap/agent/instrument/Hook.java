package assertgap.agent.instrument;

import assertgap.agent.label.Labels;
import assertgap.agent.run.Call;
import assertgap.agent.run.Calls;
import assertgap.agent.run.Elements;
import assertgap.agent.run.Entries;
import assertgap.agent.run.Exits;
import assertgap.agent.run.Fields;
import assertgap.agent.run.Frame;
import assertgap.agent.run.Plain;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/** The methods that instrumented code calls. */
enum Hook {
    UNION(Labels.class, "union", int.class, int.class),
    UNION_OF_THREE(Labels.class, "union", int.class, int.class, int.class),
    WEAKEN(Labels.class, "weaken", int.class),

    ENTER(Entries.class, "enter", Object.class, int.class),
    ARGUMENT(Frame.class, "argument", int.class),
    LINE(Frame.class, "line", int.class),
    HIT(Frame.class, "hit", int.class),
    TOOK(Frame.class, "took", int.class, int.class, int.class),
    BRANCH(Frame.class, "branch", int.class, int.class),
    ASSERTS(Frame.class, "asserts"),
    NEED(Frame.class, "need", int.class),
    DOUBT(Frame.class, "doubt", int.class),
    COMPARE(Frame.class, "compare", int.class, int.class, Frame.class),
    HOLD(Frame.class, "hold", Object.class, Frame.class, String.class),
    COVER(Frame.class, "cover", int.class, boolean.class),

    TURN(Frame.class, "turn", int.class),
    PROBES(Plain.class, "probes", int.class),
    CROSS(Plain.class, "cross", Frame.class, int.class),

    LEAVE(Exits.class, "leave", Frame.class),
    LEAVE_PRIMITIVE(Exits.class, "leave", int.class, Frame.class, int.class),
    LEAVE_REFERENCE(Exits.class, "leave", Object.class, Frame.class, int.class),
    THROWING(Exits.class, "throwing", Object.class, Frame.class, int.class),
    CAUGHT(Exits.class, "caught", Object.class, Frame.class, boolean.class),
    ESCAPE(Exits.class, "escape", Object.class, Frame.class),

    BEGIN(Calls.class, "begin", Object.class, Frame.class, int.class, int.class, int.class),
    PASS_PRIMITIVE(Call.class, "pass", int.class),
    PASS_REFERENCE(Call.class, "pass", Object.class, int.class),
    RETURNED(Calls.class, "returned", Object.class, Frame.class),
    CONSTRUCTED(Calls.class, "constructed", Object.class, Frame.class),
    CAPTURED(Calls.class, "captured", Frame.class, int.class),

    LOAD_FIELD(Fields.class, "load", Object.class, Frame.class, int.class, int.class),
    LOADED_FIELD(Fields.class, "loaded", Object.class, Object.class, Frame.class, int.class),
    STORE_PRIMITIVE_FIELD(Fields.class, "store", Object.class, int.class, Frame.class, int.class, int.class, int.class),
    STORE_REFERENCE_FIELD(Fields.class, "store", Object.class, Object.class, Object.class, Frame.class, int.class, int.class, int.class),
    STORE_EARLY(Fields.class, "storeEarly", Object.class, Frame.class, int.class, int.class),

    LOAD_ELEMENT(Elements.class, "load", Object.class, int.class, Frame.class, int.class),
    STORE_PRIMITIVE_ELEMENT(Elements.class, "store", Object.class, int.class, long.class, Frame.class, int.class, int.class, int.class),
    STORE_REFERENCE_ELEMENT(Elements.class, "store", Object.class, int.class, Object.class, Frame.class, int.class, int.class, int.class);

    static final String FRAME = Type.getInternalName(Frame.class);

    private final int opcode;
    private final String owner;
    private final String method;
    private final String descriptor;

    Hook(Class<?> owner, String method, Class<?>... parameters) {
        Method found;
        try {
            found = owner.getMethod(method, parameters);
        } catch (NoSuchMethodException missing) {
            throw new IllegalStateException(missing);
        }
        this.opcode = Modifier.isStatic(found.getModifiers()) ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL;
        this.owner = Type.getInternalName(owner);
        this.method = method;
        this.descriptor = Type.getMethodDescriptor(found);
    }

    MethodInsnNode call() {
        return new MethodInsnNode(opcode, owner, method, descriptor, false);
    }
}
