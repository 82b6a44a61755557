package assertgap.agent.probe.omission;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;

/** Puts a way round each omitted instruction of one method, which drops its operands and yields zero or null. */
final class Skipper extends MethodVisitor {
    private final AnalyzerAdapter state;
    private final List<Omission> omissions;
    private int line;
    /** The line allocates an array, so its stores fill that: for an initialiser, or for varargs. */
    private boolean fillsNewArray;
    /** A concatenation, as Java 8 compiles it, is under way. */
    private boolean buildsString;

    Skipper(AnalyzerAdapter state, List<Omission> omissions) {
        super(ASM9, state);
        this.state = state;
        this.omissions = omissions;
    }

    @Override
    public void visitLineNumber(int number, Label start) {
        line = number;
        fillsNewArray = false;
        buildsString = false;
        super.visitLineNumber(number, start);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        fillsNewArray |= opcode == NEWARRAY;
        super.visitIntInsn(opcode, operand);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        fillsNewArray |= opcode == ANEWARRAY;
        buildsString |= opcode == NEW && type.equals("java/lang/StringBuilder");
        super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        boolean assigns = opcode == PUTFIELD || opcode == PUTSTATIC;
        int words = Type.getType(descriptor).getSize() + (opcode == PUTFIELD ? 1 : 0);
        Runnable original = () -> super.visitFieldInsn(opcode, owner, name, descriptor);
        skippable(one -> assigns && one.isField && one.member.equals(name), words, Type.VOID_TYPE, false, original);
    }

    @Override
    public void visitInsn(int opcode) {
        // JaCoCo's probes are stores to an array of booleans, and are none the worse for being skipped.
        boolean storesElement = opcode >= IASTORE && opcode <= SASTORE && !fillsNewArray;
        int words = opcode == LASTORE || opcode == DASTORE ? 4 : 3;
        skippable(one -> storesElement && one.isField, words, Type.VOID_TYPE, false, () -> super.visitInsn(opcode));
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        int words = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - (opcode == INVOKESTATIC ? 1 : 0);
        Type result = Type.getReturnType(descriptor);
        // A builder's chain must go on.
        boolean chains = opcode != INVOKESTATIC && owner.startsWith("java/lang/StringBu") && descriptor.endsWith(")L" + owner + ";");
        Runnable original = () -> super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        boolean concatenates = buildsString && owner.equals("java/lang/StringBuilder");
        buildsString &= !concatenates || !name.equals("toString");
        skippable(one -> !name.equals("<init>") && !concatenates && (one.isField ? writes(owner, name, one.member) : one.member.equals(name)),
                words, result, chains, original);
    }

    /** A change to a container, or a setter or accessor that has no line of its own. */
    private static boolean writes(String owner, String method, String field) {
        if (owner.startsWith("java/")) {
            Set<Role> roles = Library.roles(owner, method, null);
            return roles.contains(Role.WRITES) || roles.contains(Role.FILLS_FIRST) || roles.contains(Role.FILLS_LAST);
        }
        return method.equalsIgnoreCase("set" + field) || method.matches("access\\$\\d+(0[2-9]|[1-9]\\d)");
    }

    private void skippable(Predicate<Omission> applies, int words, Type result, boolean keepsReceiver, Runnable original) {
        Set<String> ids = new HashSet<>();
        for (Omission one : omissions) {
            if (one.firstLine <= line && line <= one.lastLine && applies.test(one)) {
                ids.add(one.id);
            }
        }
        if (ids.isEmpty() || state.stack == null) {
            original.run();
            return;
        }
        Object[] locals = typesOf(state.locals);
        Object[] operands = typesOf(state.stack);
        Label normal = new Label();
        Label end = new Label();
        state.visitLdcInsn(Omission.register(ids));
        state.visitMethodInsn(INVOKESTATIC, Type.getInternalName(Omission.class), "skips", "(I)Z", false);
        state.visitJumpInsn(IFEQ, normal);
        drop(keepsReceiver ? words - 1 : words);
        if (result.getSize() > 0 && !keepsReceiver) {
            state.visitInsn(zeroOf(result));
        }
        state.visitJumpInsn(GOTO, end);
        state.visitLabel(normal);
        state.visitFrame(F_NEW, locals.length, locals, operands.length, operands);
        original.run();
        Object[] results = typesOf(state.stack);
        state.visitLabel(end);
        state.visitFrame(F_NEW, locals.length, locals, results.length, results);
        // The next instruction may have a frame of its own, and two cannot share an offset.
        state.visitInsn(NOP);
    }

    private void drop(int words) {
        for (int left = words; left > 0; ) {
            boolean wide = TOP.equals(state.stack.get(state.stack.size() - 1));
            state.visitInsn(wide ? POP2 : POP);
            left -= wide ? 2 : 1;
        }
    }

    /** A frame lists a long or a double once. */
    private static Object[] typesOf(List<Object> words) {
        List<Object> types = new ArrayList<>();
        for (int i = 0; i < words.size(); i += LONG.equals(words.get(i)) || DOUBLE.equals(words.get(i)) ? 2 : 1) {
            types.add(words.get(i));
        }
        return types.toArray();
    }

    private static int zeroOf(Type type) {
        switch (type.getSort()) {
            case Type.LONG:
                return LCONST_0;
            case Type.FLOAT:
                return FCONST_0;
            case Type.DOUBLE:
                return DCONST_0;
            case Type.OBJECT:
            case Type.ARRAY:
                return ACONST_NULL;
            default:
                return ICONST_0;
        }
    }
}
