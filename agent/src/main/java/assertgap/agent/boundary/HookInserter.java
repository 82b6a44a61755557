package assertgap.agent.boundary;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes the test frameworks call the hooks. Their own listeners would not do: JUnit 4 discovers none, a build can
 * switch them off, and they miss some fixtures.
 */
final class HookInserter implements ClassFileTransformer {
    private static final String LAUNCHER = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
    private static final String REQUEST = "org/junit/platform/launcher/core/LauncherDiscoveryRequestBuilder";
    private static final String TASK = "org/junit/platform/engine/support/hierarchical/NodeTestTask";
    private static final String NOTIFIER = "org/junit/runner/notification/RunNotifier";
    private static final String RUNNER = "org/junit/runners/BlockJUnit4ClassRunner";
    private static final String SPRING_RUNNER = "org/springframework/test/context/junit4/SpringJUnit4ClassRunner";
    private static final String RESULT = "junit/framework/TestResult";

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (name == null || !isHooked(name)) {
            return null;
        }
        ClassNode type = new ClassNode();
        new ClassReader(bytes).accept(type, 0);
        for (MethodNode method : type.methods) {
            hook(type, method);
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static boolean isHooked(String name) {
        switch (name) {
            case LAUNCHER:
            case REQUEST:
            case TASK:
            case NOTIFIER:
            case RUNNER:
            case SPRING_RUNNER:
            case RESULT:
            case "org/testng/internal/Invoker":
            case "org/testng/internal/ConfigInvoker":
            case "org/testng/internal/TestInvoker":
            case "org/testng/internal/invokers/ConfigInvoker":
            case "org/testng/internal/invokers/TestInvoker":
                return true;
            default:
                return false;
        }
    }

    private static void hook(ClassNode type, MethodNode method) {
        InsnList entry = entryHook(type, method);
        if (entry != null) {
            method.instructions.insert(entry);
        } else if (method.name.equals("invokeMethod") && method.desc.endsWith(")Lorg/testng/ITestResult;")) {
            hookTestNg(method);
        } else if (method.name.equals("runConfigurationListeners") && method.desc.startsWith("(Lorg/testng/ITestResult;")) {
            method.instructions.insert(call(TestNgHooks.class, "configured", 1));
        }
    }

    private static InsnList entryHook(ClassNode type, MethodNode method) {
        switch (type.name + "." + method.name) {
            case REQUEST + ".configurationParameter":
                return call(Parameters.class, "seen", 1, 2);
            case TASK + ".prepare":
                return preparing(type);
            case LAUNCHER + ".executionStarted":
                return call(PlatformHooks.class, "started", 1);
            case LAUNCHER + ".executionSkipped":
                return call(PlatformHooks.class, "skipped", 1);
            case LAUNCHER + ".executionFinished":
                return call(PlatformHooks.class, "finished", 1, 2);
            case RUNNER + ".methodBlock":
            case SPRING_RUNNER + ".methodBlock":
                return call(JUnit4Hooks.class, "preparing", 0, 1);
            case NOTIFIER + ".fireTestStarted":
                return call(JUnit4Hooks.class, "started", 1);
            case NOTIFIER + ".fireTestFailure":
                return call(JUnit4Hooks.class, "failed", 1);
            case NOTIFIER + ".fireTestAssumptionFailed":
                return call(JUnit4Hooks.class, "assumptionFailed", 1);
            case NOTIFIER + ".fireTestIgnored":
                return call(JUnit4Hooks.class, "ignored", 1);
            case NOTIFIER + ".fireTestFinished":
                return call(JUnit4Hooks.class, "finished", 1);
            case RESULT + ".startTest":
                return call(JUnit3Hooks.class, "started", 1);
            case RESULT + ".addError":
            case RESULT + ".addFailure":
                return call(JUnit3Hooks.class, "failed", 1);
            case RESULT + ".endTest":
                return call(JUnit3Hooks.class, "finished", 1);
            default:
                return null;
        }
    }

    /** Jupiter builds the test's instance while it prepares, before it announces the test. */
    private static InsnList preparing(ClassNode task) {
        InsnList code = new InsnList();
        for (FieldNode field : task.fields) {
            if (field.name.equals("testDescriptor")) {
                code.add(new VarInsnNode(Opcodes.ALOAD, 0));
                code.add(new FieldInsnNode(Opcodes.GETFIELD, task.name, field.name, field.desc));
                code.add(invoke(PlatformHooks.class, "preparing", 1));
            }
        }
        return code;
    }

    private static void hookTestNg(MethodNode method) {
        boolean takesInstanceFirst = method.desc.startsWith("(Ljava/lang/Object;Lorg/testng/ITestNGMethod;");
        method.instructions.insert(takesInstanceFirst
                ? call(TestNgHooks.class, "started", 0, 2)
                : call(TestNgHooks.class, "startedWith", 0, 1));
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction.getOpcode() == Opcodes.ARETURN) {
                method.instructions.insertBefore(instruction, new InsnNode(Opcodes.DUP));
                method.instructions.insertBefore(instruction, new VarInsnNode(Opcodes.ALOAD, 0));
                method.instructions.insertBefore(instruction, invoke(TestNgHooks.class, "finished", 2));
            }
        }
    }

    /** Passes these local variables, where 0 is `this`, to a hook. */
    private static InsnList call(Class<?> hooks, String name, int... locals) {
        InsnList code = new InsnList();
        for (int local : locals) {
            code.add(new VarInsnNode(Opcodes.ALOAD, local));
        }
        code.add(invoke(hooks, name, locals.length));
        return code;
    }

    private static MethodInsnNode invoke(Class<?> hooks, String name, int arity) {
        String descriptor = arity == 1 ? "(Ljava/lang/Object;)V" : "(Ljava/lang/Object;Ljava/lang/Object;)V";
        return new MethodInsnNode(Opcodes.INVOKESTATIC, Type.getInternalName(hooks), name, descriptor, false);
    }
}
