package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.ClassInfo;
import assertgap.agent.program.SourceFile;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Carries labels through every instruction but a branch. What is left in the emitter goes before the instruction. */
final class Instructions {
    final Invocations invocations;

    private final Emitter out;
    private final Operands operands;
    private final HeapAccesses heap;
    private final Code code;
    private final ClassInfo owner;
    private final boolean isTest;

    Instructions(Emitter out, Operands operands, Code code, ClassInfo owner) {
        this.out = out;
        this.operands = operands;
        this.code = code;
        this.owner = owner;
        isTest = owner.source.kind == SourceFile.Kind.TEST;
        heap = new HeapAccesses(out, operands, owner, isTest);
        invocations = new Invocations(out, operands, owner);
    }

    /** The neighbours are those within the block, or null. */
    void visit(AbstractInsnNode previous, AbstractInsnNode instruction, AbstractInsnNode next) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof VarInsnNode) {
            variable((VarInsnNode) instruction);
        } else if (instruction instanceof IincInsnNode) {
            int label = out.variables.labelOf(((IincInsnNode) instruction).var);
            operands.assign(label, Value.of(label));
        } else if (instruction instanceof FieldInsnNode) {
            field((FieldInsnNode) instruction);
        } else if (instruction instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) instruction;
            boolean isDropped = call.desc.endsWith(")V") || next != null && (next.getOpcode() == POP || next.getOpcode() == POP2);
            invocations.invoke(call, isDropped && !code.closesResource(call));
        } else if (instruction instanceof InvokeDynamicInsnNode) {
            invocations.invokeDynamic((InvokeDynamicInsnNode) instruction);
        } else if (opcode == NEW) {
            invocations.allocate(next);
        } else if (opcode >= IALOAD && opcode <= SALOAD) {
            heap.loadElement(instruction);
        } else if (opcode >= IASTORE && opcode <= SASTORE) {
            heap.storeElement(instruction, previous);
        } else if (opcode >= DUP && opcode <= DUP2_X2) {
            operands.duplicate(opcode < DUP2 ? 1 : 2, StackEffect.of(instruction).pops);
        } else if (opcode == SWAP) {
            operands.swap();
        } else if (Code.returns(instruction) || opcode == ATHROW) {
            exit(instruction);
        } else {
            compute(instruction);
        }
    }

    private void variable(VarInsnNode instruction) {
        int label = out.variables.labelOf(instruction.var);
        StackEffect effect = StackEffect.of(instruction);
        if (effect.pushes > 0) {
            operands.push(label == Variables.NONE ? Value.NONE : Value.of(label), effect.pushes);
            return;
        }
        boolean holds = isTest && instruction.getOpcode() == ASTORE && !invocations.mayBeUninitialised();
        String name = holds ? code.variableName(instruction.var, instruction) : null;
        if (name != null) {
            out.op(DUP).hold(name);
        }
        operands.assign(label, operands.pop(effect.pops));
    }

    private void field(FieldInsnNode field) {
        if (field.getOpcode() == GETFIELD) {
            heap.getField(field);
        } else if (field.getOpcode() == GETSTATIC) {
            heap.getStatic(field);
        } else if (field.getOpcode() == PUTFIELD && invocations.initialised == null && field.owner.equals(owner.name)) {
            heap.putFieldEarly(field);
        } else {
            heap.putField(field);
        }
    }

    private void exit(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == RETURN) {
            out.frame().call(Hook.LEAVE);
            return;
        }
        int size = StackEffect.of(instruction).pops;
        out.op(size == 1 ? DUP : DUP2);
        if (opcode == LRETURN) {
            out.op(LCONST_0).op(LCMP);
        } else if (opcode == FRETURN) {
            out.op(FCONST_0).op(FCMPL);
        } else if (opcode == DRETURN) {
            out.op(DCONST_0).op(DCMPL);
        }
        out.frame().label(operands.governed(operands.pop(size)));
        out.call(opcode == ATHROW ? Hook.THROWING : opcode == ARETURN ? Hook.LEAVE_REFERENCE : Hook.LEAVE_PRIMITIVE);
    }

    private void compute(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        boolean makesArray = opcode == NEWARRAY || opcode == ANEWARRAY;
        boolean divides = opcode == IDIV || opcode == IREM || opcode == LDIV || opcode == LREM;
        StackEffect effect = StackEffect.of(instruction);
        if (makesArray || divides || opcode == ARRAYLENGTH || opcode == MONITORENTER || opcode == MULTIANEWARRAY) {
            for (int depth = 0; depth < (divides ? 1 : effect.pops); depth++) {
                heap.need(operands.peek(depth));
            }
        } else if (opcode == CHECKCAST && !operands.peek(0).variables.isEmpty()) {
            out.frame().label(operands.peek(0).without(operands.line)).call(Hook.DOUBT);
        }
        Value result = operands.pop(effect.pops).with(Value.NONE);
        operands.push(makesArray ? result.asNewArray() : result, effect.pushes);
    }
}
