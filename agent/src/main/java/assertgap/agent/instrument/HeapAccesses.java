package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.ClassInfo;
import assertgap.agent.program.FieldAccess;
import assertgap.agent.program.Program;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/** Instruments the reading and assigning of fields and array elements. */
final class HeapAccesses {
    private static final Type OBJECT = Type.getType(Object.class);
    /** In the order of the opcodes that store them. */
    private static final Type[] ELEMENT_TYPES = {
        Type.INT_TYPE, Type.LONG_TYPE, Type.FLOAT_TYPE, Type.DOUBLE_TYPE, OBJECT, Type.BYTE_TYPE, Type.CHAR_TYPE, Type.SHORT_TYPE
    };

    private final Emitter out;
    private final Operands operands;
    private final ClassInfo owner;
    private final boolean isTest;

    HeapAccesses(Emitter out, Operands operands, ClassInfo owner, boolean isTest) {
        this.owner = owner;
        this.out = out;
        this.operands = operands;
        this.isTest = isTest;
    }

    void getField(FieldInsnNode field) {
        int access = register(field);
        int size = Type.getType(field.desc).getSize();
        Value pointer = operands.popPointer();
        if (mayHoldContainer(field)) {
            out.op(DUP);
        }
        out.op(DUP);
        boolean isShared = owner.isVolatile(field.owner, field.name);
        if (isShared) {
            // Another thread labels the field before it assigns it, so the label must be read after the value.
            need(pointer);
            out.before(field);
            if (size == 1) {
                out.op(SWAP);
            } else {
                out.op(DUP2_X1).op(POP2);
            }
        }
        out.frame().constant(access).label(pointer).call(Hook.LOAD_FIELD);
        operands.push(operands.keep(), size);
        if (!isShared) {
            out.before(field);
        }
        if (mayHoldContainer(field)) {
            out.op(DUP_X1).frame().constant(access).call(Hook.LOADED_FIELD);
        }
        out.after(field);
    }

    /** The hooks follow the instruction, which may run a static initialiser. */
    void getStatic(FieldInsnNode field) {
        int size = Type.getType(field.desc).getSize();
        if (field.owner.startsWith("java/") || field.name.startsWith("$")) {
            operands.push(Value.NONE, size);
            return;
        }
        int access = register(field);
        out.before(field);
        out.op(ACONST_NULL).frame().constant(access).constant(0).call(Hook.LOAD_FIELD);
        operands.push(operands.keep(), size);
        if (mayHoldContainer(field)) {
            out.op(DUP).op(ACONST_NULL).op(SWAP).frame().constant(access).call(Hook.LOADED_FIELD);
        }
        out.after(field);
    }

    void putField(FieldInsnNode field) {
        Type type = Type.getType(field.desc);
        boolean isStatic = field.getOpcode() == PUTSTATIC;
        Value value = operands.pop(type.getSize());
        Value pointer = isStatic ? Value.NONE : operands.popPointer();
        need(pointer);
        int spill = out.variables.spill;
        out.store(type, spill);
        if (isStatic) {
            out.op(ACONST_NULL);
        } else {
            out.op(DUP).op(DUP);
        }
        out.add(new FieldInsnNode(isStatic ? GETSTATIC : GETFIELD, field.owner, field.name, field.desc)).load(type, spill);
        if (!Emitter.isReference(type)) {
            out.op(differenceOf(type));
        }
        out.frame().constant(register(field)).label(value.without(operands.line)).label(operands.governor);
        out.call(Emitter.isReference(type) ? Hook.STORE_REFERENCE_FIELD : Hook.STORE_PRIMITIVE_FIELD).restore(type, spill);
    }

    /** Assigns a field of {@code this} before the superclass's constructor has run. */
    void putFieldEarly(FieldInsnNode field) {
        Type type = Type.getType(field.desc);
        Value value = operands.pop(type.getSize());
        operands.pop(1);
        out.op(Emitter.isReference(type) ? DUP : ACONST_NULL).frame().constant(register(field));
        out.label(operands.governed(value)).call(Hook.STORE_EARLY);
    }

    void loadElement(AbstractInsnNode instruction) {
        out.op(DUP2).frame().label(operands.pop(2).without(operands.line)).call(Hook.LOAD_ELEMENT);
        operands.push(operands.keep(), StackEffect.of(instruction).pushes);
    }

    void storeElement(AbstractInsnNode instruction, AbstractInsnNode previous) {
        Type type = ELEMENT_TYPES[instruction.getOpcode() - IASTORE];
        Value value = operands.pop(type.getSize());
        Value index = operands.pop(1);
        Value array = operands.pop(1);
        if (array.isNewArray && isConstant(previous) && operands.depth() > 0 && operands.peek(0).isNewArray) {
            // A table of constants would outgrow its method: the array itself stands for them.
            operands.push(operands.pop(1), 1);
            return;
        }
        int spill = out.variables.spill;
        out.store(type, spill).op(DUP2);
        if (type.getSort() == Type.FLOAT || type.getSort() == Type.DOUBLE) {
            out.op(LCONST_0);
        } else {
            out.load(type, spill).op(type.getSize() == 1 && type != OBJECT ? I2L : NOP);
        }
        out.frame().constant(Program.ACCESSES.add(new FieldAccess(null, null, false)));
        out.label(operands.governed(value)).label(array.with(index).without(operands.line));
        out.call(type == OBJECT ? Hook.STORE_REFERENCE_ELEMENT : Hook.STORE_PRIMITIVE_ELEMENT).restore(type, spill);
    }

    /** The method would throw if this value were wrong. */
    void need(Value value) {
        if (!value.variables.isEmpty()) {
            out.frame().label(value).call(Hook.NEED);
        }
    }

    private boolean mayHoldContainer(FieldInsnNode field) {
        return field.desc.startsWith("[")
                || field.desc.startsWith(isTest ? "L" : "Ljava/") && !field.desc.equals("Ljava/lang/String;");
    }

    private static boolean isConstant(AbstractInsnNode instruction) {
        return instruction instanceof LdcInsnNode
                || instruction != null && instruction.getOpcode() >= ACONST_NULL && instruction.getOpcode() <= SIPUSH;
    }

    private static int differenceOf(Type type) {
        switch (type.getSort()) {
            case Type.LONG:
                return LCMP;
            case Type.FLOAT:
                return FCMPL;
            case Type.DOUBLE:
                return DCMPL;
            default:
                return IXOR;
        }
    }

    private static int register(FieldInsnNode field) {
        boolean isStatic = field.getOpcode() == GETSTATIC || field.getOpcode() == PUTSTATIC;
        return Program.ACCESSES.add(new FieldAccess(field.owner, field.name, isStatic));
    }
}
