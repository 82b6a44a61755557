package assertgap.agent.fault;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.commons.InstructionAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Writes an instruction with its faults beside it, behind the {@link Switch}. */
final class Schema {
    private static final String SWITCH = Type.getInternalName(Switch.class);
    private static final Type OBJECT = Type.getType(Object.class);
    private static final Type[] NUMBERS = {Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE};

    private final MethodNode method;
    private final AnalyzerAdapter frames;
    private final InstructionAdapter code;
    private final boolean needsFrames;

    Schema(MethodNode method, AnalyzerAdapter frames, boolean needsFrames) {
        this.method = method;
        this.frames = frames;
        this.code = new InstructionAdapter(frames);
        this.needsFrames = needsFrames;
    }

    /** The comparison with zero that has the same relation as this jump. */
    static int relationOf(int opcode) {
        if (opcode >= IFNULL) {
            return IFEQ + opcode - IFNULL;
        }
        return IFEQ + (opcode - IFEQ) % 6;
    }

    void write(AbstractInsnNode instruction, int[] faults) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof JumpInsnNode) {
            jump((JumpInsnNode) instruction, faults);
        } else if (instruction instanceof MethodInsnNode) {
            call((MethodInsnNode) instruction, faults[0]);
        } else if (instruction instanceof FieldInsnNode) {
            write((FieldInsnNode) instruction, faults[0]);
        } else if (instruction instanceof IincInsnNode) {
            Fork fork = forkIfWrong(faults[0]);
            code.iinc(((IincInsnNode) instruction).var, -((IincInsnNode) instruction).incr);
            fork.otherwise(instruction);
        } else if (opcode >= IRETURN && opcode <= ARETURN) {
            result(instruction, faults);
        } else {
            arithmetic(instruction, faults[0]);
        }
    }

    private void jump(JumpInsnNode jump, int[] faults) {
        int opcode = jump.getOpcode();
        code.iconst(0);
        for (int fault : faults) {
            if (fault != Switch.NONE) {
                pushArmed(fault);
                code.visitInsn(IOR);
            }
        }
        Fork fork = new Fork();
        if (opcode <= IFLE || opcode >= IFNULL) {
            code.visitInsn(opcode <= IFLE ? ICONST_0 : ACONST_NULL);
        }
        code.iconst(relationOf(opcode));
        code.iconst(faults[0]);
        code.iconst(faults[1]);
        String operand = opcode >= IF_ACMPEQ ? OBJECT.getDescriptor() : "I";
        code.invokestatic(SWITCH, "jumps", "(" + operand + operand + "III)Z", false);
        code.ifne(jump.label.getLabel());
        fork.otherwise(jump);
    }

    private void call(MethodInsnNode call, int fault) {
        Fork fork = forkIfWrong(fault);
        Type[] arguments = Type.getArgumentTypes(call.desc);
        for (int index = arguments.length - 1; index >= 0; index--) {
            pop(arguments[index]);
        }
        if (call.getOpcode() != INVOKESTATIC) {
            code.pop();
        }
        if (Type.getReturnType(call.desc) != Type.VOID_TYPE) {
            Replacement.zero(Type.getReturnType(call.desc)).push(code);
        }
        fork.otherwise(call);
    }

    private void write(FieldInsnNode field, int fault) {
        Type type = Type.getType(field.desc);
        boolean isStatic = field.getOpcode() == PUTSTATIC;
        code.store(method.maxLocals, type);
        if (!isStatic) {
            code.dup();
        }
        code.visitFieldInsn(isStatic ? GETSTATIC : GETFIELD, field.owner, field.name, field.desc);
        code.load(method.maxLocals, type);
        Fork fork = forkIfReplaced(type, fault);
        if (!isStatic) {
            code.pop();
        }
        fork.otherwise(new VarInsnNode(type.getOpcode(ILOAD), method.maxLocals), field);
    }

    private void result(AbstractInsnNode instruction, int[] faults) {
        Type type = Type.getReturnType(method.desc);
        List<Replacement> replacements = Replacement.results(type);
        for (int variant = 0; variant < replacements.size(); variant++) {
            if (faults[variant] != Switch.NONE) {
                dup(type);
                replacements.get(variant).push(code);
                Fork fork = forkIfReplaced(type, faults[variant]);
                pop(type);
                replacements.get(variant).push(code);
                code.areturn(type);
                fork.enterRealWay();
            }
        }
        instruction.accept(code);
    }

    private void arithmetic(AbstractInsnNode instruction, int fault) {
        int operation = Arithmetic.operationOf(instruction.getOpcode());
        Type type = NUMBERS[instruction.getOpcode() - operation];
        if (operation == INEG) {
            dup(type);
            dup(type);
            instruction.accept(code);
            forkIfReplaced(type, fault).otherwise(instruction);
            return;
        }
        pushArmed(fault);
        Fork fork = new Fork();
        code.iconst(operation);
        code.iconst(fault);
        Type right = operation >= ISHL && operation <= IUSHR ? Type.INT_TYPE : type;
        code.invokestatic(Type.getInternalName(Arithmetic.class), "run", "(" + type + right + "II)" + type, false);
        fork.otherwise(instruction);
    }

    private Fork forkIfWrong(int fault) {
        code.iconst(0);
        code.iconst(1);
        return forkIfReplaced(Type.INT_TYPE, fault);
    }

    /** Takes the real and the faulty value from the stack. */
    private Fork forkIfReplaced(Type type, int fault) {
        Type kind = type.getSort() >= Type.ARRAY ? OBJECT : NUMBERS[type.getOpcode(IADD) - IADD];
        code.iconst(fault);
        code.invokestatic(SWITCH, "replaces", "(" + kind + kind + "I)Z", false);
        return new Fork();
    }

    private void pushArmed(int fault) {
        code.getstatic(SWITCH, "armed", "[Z");
        code.iconst(fault);
        code.visitInsn(BALOAD);
    }

    private void dup(Type type) {
        code.visitInsn(type.getSize() == 2 ? DUP2 : DUP);
    }

    private void pop(Type type) {
        code.visitInsn(type.getSize() == 2 ? POP2 : POP);
    }

    /** The analyser gives a long or a double two entries, and a frame one. */
    private static Object[] compact(List<Object> slots) {
        List<Object> types = new ArrayList<>();
        for (int index = 0; index < slots.size(); index++) {
            types.add(slots.get(index));
            index += slots.get(index) == LONG || slots.get(index) == DOUBLE ? 1 : 0;
        }
        return types.toArray();
    }

    /** Takes a boolean from the stack. What is written next runs if it is true. */
    private final class Fork {
        private final Label realWay = new Label();
        private final Object[] locals;
        private final Object[] stack;

        Fork() {
            code.ifeq(realWay);
            locals = needsFrames ? compact(frames.locals) : null;
            stack = needsFrames ? compact(frames.stack) : null;
        }

        void enterRealWay() {
            code.mark(realWay);
            if (needsFrames) {
                code.visitFrame(F_NEW, locals.length, locals, stack.length, stack);
            }
        }

        void otherwise(AbstractInsnNode... real) {
            Label join = new Label();
            code.goTo(join);
            enterRealWay();
            for (AbstractInsnNode instruction : real) {
                instruction.accept(code);
            }
            code.mark(join);
            if (needsFrames) {
                Object[] joinLocals = compact(frames.locals);
                Object[] joinStack = compact(frames.stack);
                code.visitFrame(F_NEW, joinLocals.length, joinLocals, joinStack.length, joinStack);
                // The next instruction may have a frame of its own, and no two can share a place.
                code.nop();
            }
        }
    }
}
