package assertgap.agent.probe.displacement;

import static org.objectweb.asm.Opcodes.*;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Sends every reading of the clock, the environment and the host's name through {@link Displacement}. */
public final class Displacer implements ClassFileTransformer {
    private static final String HOOKS = Type.getInternalName(Displacement.class);
    private static final String NANOS = "getNanoTimeAdjustment";

    /** Where the JDK tells a program the date. The rest of it keeps the real clock, by which threads wait. */
    private static final List<String> CALENDARS = Arrays.asList("java/time/Clock", "java/time/Clock$SystemClock",
            "java/util/Calendar", "java/util/Date", "java/util/GregorianCalendar", "java/util/Timer",
            "java/util/TimerThread", "sun/util/locale/provider/CalendarProviderImpl");

    private static final String SINCE_17 = "java/time/Clock$SystemInstantSource";

    private final Set<String> rewritten = ConcurrentHashMap.newKeySet();

    private Displacer() {}

    /** Does nothing unless the configuration has chosen a displacement. */
    public static void install(Instrumentation instrumentation) {
        if (Displacement.variables == null) {
            return;
        }
        Displacer displacer = new Displacer();
        instrumentation.addTransformer(displacer, true);
        for (String name : CALENDARS) {
            try {
                instrumentation.retransformClasses(Class.forName(name.replace('/', '.'), false, null));
            } catch (ClassNotFoundException | UnmodifiableClassException cause) {
                throw new IllegalStateException("cannot move the clock of this JVM", cause);
            }
            // The JVM swallows what a transformer throws, and a proof on today's date would be false.
            if (!displacer.rewritten.contains(name)) {
                throw new IllegalStateException("cannot move the clock of this JVM, in " + name);
            }
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (loader == null ? !CALENDARS.contains(name) && !SINCE_17.equals(name) : !mayRead(bytes)) {
            return null;
        }
        ClassReader reader = new ClassReader(bytes);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String descriptor, String signature, String[] exceptions) {
                return new Redirection(super.visitMethod(access, method, descriptor, signature, exceptions));
            }
        }, 0);
        byte[] result = writer.toByteArray();
        rewritten.add(reader.getClassName());
        return result;
    }

    /** A cheap test that spares parsing most classes. */
    private static boolean mayRead(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        return text.contains("currentTimeMillis") || text.contains("getenv") || text.contains("getLocalHost");
    }

    private static boolean hasHook(String owner, String method) {
        return owner.equals("java/lang/System") && (method.equals("currentTimeMillis") || method.equals("getenv"))
                || owner.equals("java/net/InetAddress") && method.equals("getLocalHost");
    }

    private static final class Redirection extends MethodVisitor {
        Redirection(MethodVisitor next) {
            super(ASM9, next);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            super.visitMethodInsn(opcode, hasHook(owner, name) ? HOOKS : owner, name, descriptor, isInterface);
            if (name.equals(NANOS)) {
                super.visitMethodInsn(INVOKESTATIC, HOOKS, "laterNanos", "(J)J", false);
            }
        }

        /** A method reference, such as {@code System::getenv}. */
        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (int index = 0; index < arguments.length; index++) {
                Handle target = arguments[index] instanceof Handle ? (Handle) arguments[index] : null;
                if (target != null && hasHook(target.getOwner(), target.getName())) {
                    arguments[index] = new Handle(H_INVOKESTATIC, HOOKS, target.getName(), target.getDesc(), false);
                }
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
        }
    }
}
