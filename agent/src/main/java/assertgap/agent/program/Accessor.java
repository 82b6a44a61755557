package assertgap.agent.program;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method whose bytecode does nothing but get or set one field of its object. */
public final class Accessor {
    public final FieldInfo field;
    public final boolean sets;
    /** It calls an accessor of the object in that field. */
    public final boolean delegates;

    private Accessor(String field, boolean sets, boolean delegates) {
        this.field = FieldAccess.libraryField(field);
        this.sets = sets;
        this.delegates = delegates;
    }

    /** Whether a method does nothing but store its parameter in a field, and perhaps return its object. */
    public static boolean isPlainSetter(MethodNode method) {
        List<AbstractInsnNode> code = instructions(method);
        boolean returns = code.size() == 4 && code.get(3).getOpcode() == RETURN
                || code.size() == 5 && loads(code.get(3), 0) && code.get(4).getOpcode() == ARETURN;
        return returns && (method.access & ACC_STATIC) == 0 && Type.getArgumentTypes(method.desc).length == 1
                && loads(code.get(0), 0) && loads(code.get(1), 1) && code.get(2).getOpcode() == PUTFIELD;
    }

    /** Null if the method is none. {@code callees} finds the code of a call, or gives null. */
    static Accessor of(MethodNode method, Function<MethodInsnNode, MethodNode> callees) {
        List<AbstractInsnNode> code = instructions(method);
        Set<String> fields = code.stream()
                .filter(FieldInsnNode.class::isInstance)
                .map(instruction -> ((FieldInsnNode) instruction).name)
                .collect(Collectors.toSet());
        if (fields.size() != 1) {
            return null;
        }
        boolean gets = method.desc.startsWith("()");
        boolean isPlain = gets ? code.stream().allMatch(Accessor::isOfAGetter) : isPlainSetter(method);
        return isPlain || delegates(code, gets, callees) ? new Accessor(fields.iterator().next(), !gets, !isPlain) : null;
    }

    static List<AbstractInsnNode> instructions(MethodNode method) {
        return Arrays.stream(method.instructions.toArray()).filter(one -> one.getOpcode() >= 0).collect(Collectors.toList());
    }

    /** As {@code holder.setValue(name)} and {@code return holder.getValue()} do. */
    private static boolean delegates(List<AbstractInsnNode> code, boolean gets, Function<MethodInsnNode, MethodNode> callees) {
        int call = gets ? 2 : 3;
        int last = code.size() - 1;
        boolean fits = (last == call + 1 || last == call + 2 && code.get(call + 1).getOpcode() == CHECKCAST)
                && loads(code.get(0), 0) && code.get(1).getOpcode() == GETFIELD && (gets || loads(code.get(2), 1))
                && code.get(call).getOpcode() == INVOKEVIRTUAL;
        MethodNode callee = fits ? callees.apply((MethodInsnNode) code.get(call)) : null;
        Accessor inner = callee == null ? null : of(callee, unfollowed -> null);
        return inner != null && inner.sets != gets;
    }

    /** A getter may make an empty collection when it is first asked. */
    private static boolean isOfAGetter(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == INVOKESPECIAL) {
            MethodInsnNode call = (MethodInsnNode) instruction;
            return call.owner.startsWith("java/util/") && call.name.equals("<init>") && call.desc.equals("()V");
        }
        return loads(instruction, 0) || opcode >= IRETURN && opcode <= ARETURN
                || opcode == GETFIELD || opcode == PUTFIELD || opcode == IFNONNULL || opcode == NEW || opcode == DUP;
    }

    private static boolean loads(AbstractInsnNode instruction, int variable) {
        return instruction.getOpcode() >= ILOAD && instruction.getOpcode() <= ALOAD && ((VarInsnNode) instruction).var == variable;
    }
}
