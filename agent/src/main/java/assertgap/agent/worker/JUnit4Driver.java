package assertgap.agent.worker;

import static assertgap.agent.boundary.Getters.get;
import static assertgap.agent.worker.Driver.load;
import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.boundary.JUnit4Hooks;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** Runs tests with JUnit 4, which takes those of JUnit 3 too. */
final class JUnit4Driver implements Driver {
    private static final String FILTER = "org/junit/runner/manipulation/Filter";
    private static final String PREDICATE = "java/util/function/Predicate";

    private final Class<?> request = load("org.junit.runner.Request");
    private final Class<?> core = load("org.junit.runner.JUnitCore");
    private final Class<?> ignore = load("org.junit.Ignore");
    private final Class<?> filterable = load("org.junit.runner.manipulation.Filterable");
    private final Constructor<?> filter = new FilterLoader().define().getConstructor(Predicate.class);

    JUnit4Driver() throws ReflectiveOperationException {}

    @Override
    public boolean run(Class<?> type, Set<String> testIds) throws ReflectiveOperationException {
        Object runner = get(request.getMethod("aClass", Class.class).invoke(null, type), "getRunner");
        // Mockito's runner looks for unused stubs only when nothing is filtered out.
        if (filterable.isInstance(runner) && hasLeaf(get(runner, "getDescription"), leaf -> !isAmong(leaf, testIds) && get(leaf, "getAnnotation", ignore) == null)) {
            Predicate<Object> isWanted = description -> hasLeaf(description, leaf -> isAmong(leaf, testIds));
            get(runner, "filter", filter.newInstance(isWanted));
        }
        Object result = core.getMethod("run", load("org.junit.runner.Runner")).invoke(core.getConstructor().newInstance(), runner);
        return (Boolean) get(result, "wasSuccessful");
    }

    private static boolean isAmong(Object leaf, Set<String> testIds) {
        return testIds.contains(JUnit4Hooks.testId(leaf));
    }

    private static boolean hasLeaf(Object description, Predicate<Object> test) {
        List<?> children = (List<?>) get(description, "getChildren");
        for (Object child : children) {
            if (hasLeaf(child, test)) {
                return true;
            }
        }
        return children.isEmpty() && test.test(description);
    }

    /** Makes a subclass of JUnit's Filter that asks a predicate. */
    private static final class FilterLoader extends ClassLoader {
        Class<?> define() {
            ClassWriter type = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            type.visit(V1_8, ACC_PUBLIC, "ChosenTests", null, FILTER, null);
            type.visitField(ACC_FINAL, "isWanted", "L" + PREDICATE + ";", null, null);

            MethodVisitor code = type.visitMethod(ACC_PUBLIC, "<init>", "(L" + PREDICATE + ";)V", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitMethodInsn(INVOKESPECIAL, FILTER, "<init>", "()V", false);
            code.visitVarInsn(ALOAD, 0);
            code.visitVarInsn(ALOAD, 1);
            code.visitFieldInsn(PUTFIELD, "ChosenTests", "isWanted", "L" + PREDICATE + ";");
            end(code, RETURN);

            code = type.visitMethod(ACC_PUBLIC, "shouldRun", "(Lorg/junit/runner/Description;)Z", null, null);
            code.visitVarInsn(ALOAD, 0);
            code.visitFieldInsn(GETFIELD, "ChosenTests", "isWanted", "L" + PREDICATE + ";");
            code.visitVarInsn(ALOAD, 1);
            code.visitMethodInsn(INVOKEINTERFACE, PREDICATE, "test", "(Ljava/lang/Object;)Z", true);
            end(code, IRETURN);

            code = type.visitMethod(ACC_PUBLIC, "describe", "()Ljava/lang/String;", null, null);
            code.visitLdcInsn("the tests that assertgap chose");
            end(code, ARETURN);

            byte[] bytes = type.toByteArray();
            return defineClass("ChosenTests", bytes, 0, bytes.length);
        }

        private static void end(MethodVisitor code, int opcode) {
            code.visitInsn(opcode);
            code.visitMaxs(0, 0);
        }
    }
}
