package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Line;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Gathers new instructions, and puts them beside an original one. */
final class Emitter {
    final Variables variables;
    private final InsnList target;
    private final InsnList pending = new InsnList();

    Emitter(InsnList target, Variables variables) {
        this.target = target;
        this.variables = variables;
    }

    void before(AbstractInsnNode instruction) {
        target.insertBefore(instruction, pending);
    }

    void after(AbstractInsnNode instruction) {
        target.insert(instruction, pending);
    }

    Emitter add(AbstractInsnNode instruction) {
        pending.add(instruction);
        return this;
    }

    Emitter op(int opcode) {
        return add(new InsnNode(opcode));
    }

    Emitter call(Hook hook) {
        return add(hook.call());
    }

    Emitter frame() {
        return add(new VarInsnNode(ALOAD, variables.frame));
    }

    Emitter load(Type type, int variable) {
        return add(new VarInsnNode(type.getOpcode(ILOAD), variable));
    }

    Emitter store(Type type, int variable) {
        return add(new VarInsnNode(type.getOpcode(ISTORE), variable));
    }

    /** Loads a spilled operand for the last time. A stale copy would keep its object from the garbage collector. */
    Emitter restore(Type type, int variable) {
        load(type, variable);
        return isReference(type) ? op(ACONST_NULL).store(type, variable) : this;
    }

    /** Tells the frame that the reference on top of the stack is in a variable of this name. It pops the reference. */
    Emitter hold(String name) {
        return frame().add(new LdcInsnNode(name)).call(Hook.HOLD);
    }

    Emitter loadInt(int variable) {
        return load(Type.INT_TYPE, variable);
    }

    Emitter storeInt(int variable) {
        return store(Type.INT_TYPE, variable);
    }

    Emitter constant(int value) {
        return add(constantOf(value));
    }

    /** Computes a label. Its lines come first, since their union with a governor is the likeliest to be cached. */
    Emitter label(Value value) {
        int constant = constantOf(value);
        int operands = 0;
        if (constant != Labels.EMPTY || value.variables.isEmpty()) {
            constant(constant);
            operands++;
        }
        for (int variable = value.variables.nextSetBit(0); variable >= 0; variable = value.variables.nextSetBit(variable + 1)) {
            loadInt(variable);
            if (++operands == 3) {
                call(Hook.UNION_OF_THREE);
                operands = 1;
            }
        }
        return operands == 2 ? call(Hook.UNION) : this;
    }

    static boolean isReference(Type type) {
        return type.getSort() == Type.OBJECT || type.getSort() == Type.ARRAY;
    }

    static AbstractInsnNode constantOf(int value) {
        if (value >= -1 && value <= 5) {
            return new InsnNode(ICONST_0 + value);
        } else if (value == (short) value) {
            return new IntInsnNode(value == (byte) value ? BIPUSH : SIPUSH, value);
        }
        return new LdcInsnNode(value);
    }

    private static int constantOf(Value value) {
        if (value.lines.size() == 1) {
            return value.lines.get(0).label;
        }
        long[] atoms = Atoms.NONE;
        for (Line line : value.lines) {
            atoms = Atoms.union(atoms, Labels.atoms(line.label));
        }
        return Labels.constant(atoms);
    }
}
