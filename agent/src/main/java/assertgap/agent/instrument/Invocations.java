package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.CallSite;
import assertgap.agent.program.ClassInfo;
import assertgap.agent.program.Program;
import java.util.ArrayDeque;
import java.util.Deque;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Instruments calls. It sees a method's instructions in order, and so knows which objects await their constructor. */
final class Invocations {
    private static final String LAMBDAS = "java/lang/invoke/LambdaMetafactory";

    /** Where {@code this} can first be used; null in a constructor until that place is found. */
    LabelNode initialised;

    private final Emitter out;
    private final Operands operands;
    private final ClassInfo caller;
    /** For each {@code new} whose constructor is yet to come, whether a copy of the object stays on the stack. */
    private final Deque<Boolean> unconstructed = new ArrayDeque<>();

    Invocations(Emitter out, Operands operands, ClassInfo caller) {
        this.out = out;
        this.operands = operands;
        this.caller = caller;
    }

    void allocate(AbstractInsnNode next) {
        unconstructed.push(next != null && next.getOpcode() == DUP);
        operands.push(Value.NONE, 1);
    }

    /** Whether any object at hand may be one that the verifier lets no method see. */
    boolean mayBeUninitialised() {
        return initialised == null || !unconstructed.isEmpty();
    }

    void invoke(MethodInsnNode call, boolean forEffect) {
        boolean isConstructor = call.name.equals("<init>");
        boolean hasReceiver = call.getOpcode() != INVOKESTATIC && !isConstructor;
        begin(call, call.owner, call.name, call.desc, hasReceiver, forEffect);
        if (!isConstructor) {
            finish(call, Type.getReturnType(call.desc));
            return;
        }
        operands.pop(1);
        if (unconstructed.isEmpty()) {
            initialised = new LabelNode();
            out.add(initialised).add(new VarInsnNode(ALOAD, 0)).frame().call(Hook.CONSTRUCTED).after(call);
        } else if (unconstructed.pop()) {
            out.op(DUP).frame().call(Hook.RETURNED);
            Value constructed = operands.keep();
            operands.push(operands.pop(1).with(constructed), 1);
            out.after(call);
        } else {
            finish(call, Type.VOID_TYPE);
        }
    }

    void invokeDynamic(InvokeDynamicInsnNode call) {
        if (call.bsm.getOwner().equals(LAMBDAS) && !bindsLibraryObject(call)) {
            Value captured = operands.pop(StackEffect.of(call).pops);
            out.frame().label(operands.governed(captured)).call(Hook.CAPTURED);
            operands.push(captured.with(Value.NONE), 1);
        } else {
            begin(call, call.bsm.getOwner(), call.bsm.getName(), call.desc, false, false);
            finish(call, Type.getReturnType(call.desc));
        }
    }

    /** As {@code list::add} does. */
    private static boolean bindsLibraryObject(InvokeDynamicInsnNode call) {
        Handle target = (Handle) call.bsmArgs[1];
        return target.getOwner().startsWith("java/") && !call.desc.startsWith("()");
    }

    /** The receiver stays on the stack, so that the message of a NullPointerException still names its source. */
    private void begin(AbstractInsnNode call, String owner, String name, String descriptor, boolean hasReceiver, boolean forEffect) {
        Type[] types = Type.getArgumentTypes(descriptor);
        Value[] labels = new Value[types.length];
        int[] spills = new int[types.length];
        for (int i = types.length - 1, spill = out.variables.spill; i >= 0; spill += types[i--].getSize()) {
            labels[i] = operands.pop(types[i].getSize());
            spills[i] = spill;
            out.store(types[i], spill);
        }
        int site = Program.CALLS.add(new CallSite(caller, owner, name, descriptor, types.length, forEffect));
        out.op(hasReceiver ? DUP : ACONST_NULL).frame().constant(site).label(hasReceiver ? operands.popPointer() : Value.NONE);
        out.label(operands.governed(Value.NONE)).call(Hook.BEGIN);
        for (int i = 0; i < types.length; i++) {
            if (Emitter.isReference(types[i])) {
                out.load(types[i], spills[i]).label(labels[i]).call(Hook.PASS_REFERENCE);
            } else {
                out.label(labels[i]).call(Hook.PASS_PRIMITIVE);
            }
        }
        out.op(POP);
        for (int i = 0; i < types.length; i++) {
            out.restore(types[i], spills[i]);
        }
        out.before(call);
    }

    private void finish(AbstractInsnNode call, Type result) {
        out.op(Emitter.isReference(result) ? DUP : ACONST_NULL).frame().call(Hook.RETURNED);
        if (result.getSize() == 0) {
            out.op(POP);
        } else {
            operands.push(operands.keep(), result.getSize());
        }
        out.after(call);
    }
}
