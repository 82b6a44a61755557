package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;

/** How many words an instruction takes from the operand stack, and how many it leaves there. */
public final class StackEffect {
    private static final StackEffect[] FIXED = new StackEffect[IFNONNULL + 1];

    static {
        define(0, 0, NOP, IINC, GOTO, RETURN);
        define(0, 1, ACONST_NULL, ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5);
        define(0, 1, FCONST_0, FCONST_1, FCONST_2, BIPUSH, SIPUSH, ILOAD, FLOAD, ALOAD, NEW);
        define(0, 2, LCONST_0, LCONST_1, DCONST_0, DCONST_1, LLOAD, DLOAD);
        define(1, 0, ISTORE, FSTORE, ASTORE, POP, IFEQ, IFNE, IFLT, IFGE, IFGT, IFLE, IFNULL, IFNONNULL);
        define(1, 0, TABLESWITCH, LOOKUPSWITCH, IRETURN, FRETURN, ARETURN, ATHROW, MONITORENTER, MONITOREXIT);
        define(1, 1, INEG, FNEG, I2F, F2I, I2B, I2C, I2S, NEWARRAY, ANEWARRAY, ARRAYLENGTH, CHECKCAST, INSTANCEOF);
        define(1, 2, DUP, I2L, I2D, F2L, F2D);
        define(2, 0, LSTORE, DSTORE, POP2, LRETURN, DRETURN);
        define(2, 0, IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE, IF_ACMPEQ, IF_ACMPNE);
        define(2, 1, IALOAD, FALOAD, AALOAD, BALOAD, CALOAD, SALOAD, L2I, L2F, D2I, D2F, FCMPL, FCMPG);
        define(2, 1, IADD, FADD, ISUB, FSUB, IMUL, FMUL, IDIV, FDIV, IREM, FREM, ISHL, ISHR, IUSHR, IAND, IOR, IXOR);
        define(2, 2, LALOAD, DALOAD, SWAP, LNEG, DNEG, L2D, D2L);
        define(2, 3, DUP_X1);
        define(2, 4, DUP2);
        define(3, 0, IASTORE, FASTORE, AASTORE, BASTORE, CASTORE, SASTORE);
        define(3, 2, LSHL, LSHR, LUSHR);
        define(3, 4, DUP_X2);
        define(3, 5, DUP2_X1);
        define(4, 0, LASTORE, DASTORE);
        define(4, 1, LCMP, DCMPL, DCMPG);
        define(4, 2, LADD, DADD, LSUB, DSUB, LMUL, DMUL, LDIV, DDIV, LREM, DREM, LAND, LOR, LXOR);
        define(4, 6, DUP2_X2);
    }

    public final int pops;
    public final int pushes;

    private StackEffect(int pops, int pushes) {
        this.pops = pops;
        this.pushes = pushes;
    }

    /** Null for the subroutine instructions of class files before Java 6. */
    public static StackEffect of(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof MethodInsnNode) {
            return ofCall(((MethodInsnNode) instruction).desc, opcode != INVOKESTATIC);
        } else if (instruction instanceof InvokeDynamicInsnNode) {
            return ofCall(((InvokeDynamicInsnNode) instruction).desc, false);
        } else if (instruction instanceof FieldInsnNode) {
            int size = Type.getType(((FieldInsnNode) instruction).desc).getSize();
            int object = opcode == GETFIELD || opcode == PUTFIELD ? 1 : 0;
            return opcode == GETFIELD || opcode == GETSTATIC ? new StackEffect(object, size) : new StackEffect(object + size, 0);
        } else if (instruction instanceof LdcInsnNode) {
            Object constant = ((LdcInsnNode) instruction).cst;
            int size = constant instanceof Long || constant instanceof Double ? 2 : 1;
            return new StackEffect(0, constant instanceof ConstantDynamic ? ((ConstantDynamic) constant).getSize() : size);
        } else if (instruction instanceof MultiANewArrayInsnNode) {
            return new StackEffect(((MultiANewArrayInsnNode) instruction).dims, 1);
        }
        return FIXED[opcode];
    }

    private static StackEffect ofCall(String descriptor, boolean hasReceiver) {
        int sizes = Type.getArgumentsAndReturnSizes(descriptor);
        return new StackEffect((sizes >> 2) - (hasReceiver ? 0 : 1), sizes & 3);
    }

    private static void define(int pops, int pushes, int... opcodes) {
        for (int opcode : opcodes) {
            FIXED[opcode] = new StackEffect(pops, pushes);
        }
    }
}
