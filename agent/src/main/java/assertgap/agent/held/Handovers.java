package assertgap.agent.held;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes test code tell {@link Hands} of each result that it gets. */
public final class Handovers {
    private static final String HANDS = Type.getInternalName(Hands.class);
    /** Nothing that these return comes from production code. */
    private static final String[] SILENT = {"org/junit/", "junit/", "org/testng/", "org/assertj/", "org/hamcrest/", "org/mockito/"};
    private static final String[] EXCEPTIONS = {"assertThrows", "expectThrows", "catchThrowable", "mock", "spy"};

    private Handovers() {}

    public static void add(MethodNode method, String path) {
        int line = 0;
        int unbuilt = 0;
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction instanceof LineNumberNode) {
                line = ((LineNumberNode) instruction).line;
            } else if (instruction.getOpcode() == NEW && instruction.getNext().getOpcode() == DUP) {
                unbuilt++;
            } else if (instruction instanceof MethodInsnNode) {
                MethodInsnNode call = (MethodInsnNode) instruction;
                boolean isConstructor = call.name.equals("<init>");
                boolean isDelegation = isConstructor && unbuilt == 0;
                unbuilt -= isConstructor && !isDelegation ? 1 : 0;
                if (!isDelegation && !isSilent(call)) {
                    Type result = isConstructor ? Type.getObjectType(call.owner) : Type.getReturnType(call.desc);
                    int place = Hands.register(new Place(path, line, nameOfResult(method, call), result.getSort()));
                    method.instructions.insert(call, report(result, place));
                }
            }
        }
        if ((method.access & ACC_STATIC) == 0 && !method.name.equals("<init>")) {
            method.instructions.insert(new MethodInsnNode(INVOKESTATIC, HANDS, "runsIn", "(Ljava/lang/Object;)V", false));
            method.instructions.insert(new VarInsnNode(ALOAD, 0));
        }
    }

    private static boolean isSilent(MethodInsnNode call) {
        for (String name : EXCEPTIONS) {
            if (call.name.equals(name)) {
                return false;
            }
        }
        for (String prefix : SILENT) {
            if (call.owner.startsWith(prefix)) {
                return true;
            }
        }
        // Boxing, and the joining of strings.
        return call.owner.startsWith("java/lang/") && (call.name.equals("valueOf") || call.name.equals("append"));
    }

    private static InsnList report(Type result, int place) {
        InsnList code = new InsnList();
        int sort = result.getSort();
        code.add(new InsnNode(sort == Type.VOID ? ACONST_NULL : result.getSize() == 2 ? DUP2 : DUP));
        if (sort == Type.FLOAT) {
            code.add(new InsnNode(F2D));
        } else if (sort > Type.VOID && sort <= Type.INT) {
            code.add(new InsnNode(I2L));
        }
        String value = sort == Type.VOID || sort >= Type.ARRAY ? "Ljava/lang/Object;" : sort == Type.FLOAT || sort == Type.DOUBLE ? "D" : "J";
        code.add(new LdcInsnNode(place));
        code.add(new MethodInsnNode(INVOKESTATIC, HANDS, "got", "(" + value + "I)V", false));
        return code;
    }

    /** The variable that takes it, or else the call. */
    private static String nameOfResult(MethodNode method, MethodInsnNode call) {
        AbstractInsnNode next = call.getNext().getOpcode() == CHECKCAST ? call.getNext().getNext() : call.getNext();
        if (next.getOpcode() >= ISTORE && next.getOpcode() <= ASTORE && method.localVariables != null) {
            for (LocalVariableNode variable : method.localVariables) {
                if (variable.start == next.getNext()) {
                    return variable.name;
                }
            }
        }
        String type = call.owner.substring(Math.max(call.owner.lastIndexOf('/'), call.owner.lastIndexOf('$')) + 1);
        return (call.name.equals("<init>") ? "new " + type : call.name) + (call.desc.startsWith("()") ? "()" : "(…)");
    }
}
