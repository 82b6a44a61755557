package assertgap.agent.fault;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** A constant that a fault puts in a value's place. */
final class Replacement {
    /** As Java source. */
    final String text;
    private final AbstractInsnNode[] code;

    private Replacement(String text, AbstractInsnNode... code) {
        this.text = text;
        this.code = code;
    }

    /** What a field holds before it is written. */
    static Replacement zero(Type type) {
        switch (type.getSort()) {
            case Type.BOOLEAN:
                return new Replacement("false", new InsnNode(ICONST_0));
            case Type.LONG:
                return new Replacement("0L", new InsnNode(LCONST_0));
            case Type.FLOAT:
                return new Replacement("0f", new InsnNode(FCONST_0));
            case Type.DOUBLE:
                return new Replacement("0d", new InsnNode(DCONST_0));
            case Type.OBJECT:
            case Type.ARRAY:
                return new Replacement("null", new InsnNode(ACONST_NULL));
            default:
                return new Replacement("0", new InsnNode(ICONST_0));
        }
    }

    /** What a method may wrongly return. An empty value is harder to notice than null. */
    static List<Replacement> results(Type type) {
        Replacement truth = new Replacement("true", new InsnNode(ICONST_1));
        if (type.getSort() == Type.BOOLEAN) {
            return Arrays.asList(zero(type), truth);
        }
        if (type.getDescriptor().equals("Ljava/lang/Boolean;")) {
            return Arrays.asList(zero(Type.BOOLEAN_TYPE).boxed(type, "Z"), truth.boxed(type, "Z"));
        }
        return Collections.singletonList(type.getSort() == Type.OBJECT ? empty(type) : zero(type));
    }

    void push(MethodVisitor method) {
        for (AbstractInsnNode instruction : code) {
            instruction.accept(method);
        }
    }

    /** Whether the instructions just before this one, with no way in between, push the same constant. */
    boolean precedes(AbstractInsnNode instruction) {
        for (int index = code.length - 1; index >= 0; index--) {
            // Only a frame marks a way in.
            do {
                instruction = instruction.getPrevious();
            } while (instruction instanceof LabelNode || instruction instanceof LineNumberNode);
            if (instruction == null || !isSame(instruction, code[index])) {
                return false;
            }
        }
        return true;
    }

    private static boolean isSame(AbstractInsnNode one, AbstractInsnNode other) {
        if (one.getOpcode() != other.getOpcode()) {
            return false;
        } else if (one instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) one;
            return call.name.equals(((MethodInsnNode) other).name) && call.owner.equals(((MethodInsnNode) other).owner);
        }
        return !(one instanceof LdcInsnNode) || ((LdcInsnNode) one).cst.equals(((LdcInsnNode) other).cst);
    }

    private static Replacement empty(Type type) {
        switch (type.getClassName()) {
            case "java.lang.String":
                return new Replacement("\"\"", new LdcInsnNode(""));
            case "java.lang.Integer":
                return zero(Type.INT_TYPE).boxed(type, "I");
            case "java.lang.Short":
                return zero(Type.INT_TYPE).boxed(type, "S");
            case "java.lang.Character":
                return zero(Type.INT_TYPE).boxed(type, "C");
            case "java.lang.Long":
                return zero(Type.LONG_TYPE).boxed(type, "J");
            case "java.lang.Float":
                return zero(Type.FLOAT_TYPE).boxed(type, "F");
            case "java.lang.Double":
                return zero(Type.DOUBLE_TYPE).boxed(type, "D");
            case "java.util.Optional":
                return call("java/util/Optional", "empty", "java/util/Optional");
            case "java.util.stream.Stream":
                return call("java/util/stream/Stream", "empty", "java/util/stream/Stream");
            case "java.lang.Iterable":
            case "java.util.Collection":
            case "java.util.List":
                return call("java/util/Collections", "emptyList", "java/util/List");
            case "java.util.Set":
                return call("java/util/Collections", "emptySet", "java/util/Set");
            case "java.util.Map":
                return call("java/util/Collections", "emptyMap", "java/util/Map");
            default:
                return zero(type);
        }
    }

    private static Replacement call(String owner, String name, String result) {
        String text = owner.substring(owner.lastIndexOf('/') + 1) + "." + name + "()";
        return new Replacement(text, new MethodInsnNode(INVOKESTATIC, owner, name, "()L" + result + ";", owner.endsWith("Stream")));
    }

    private Replacement boxed(Type box, String primitive) {
        String descriptor = "(" + primitive + ")" + box.getDescriptor();
        return new Replacement(text, code[0], new MethodInsnNode(INVOKESTATIC, box.getInternalName(), "valueOf", descriptor, false));
    }
}
