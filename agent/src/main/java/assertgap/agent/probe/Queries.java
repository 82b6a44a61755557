package assertgap.agent.probe;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tells from a method's code whether it may be called unasked. It must not reach a file, a socket, a process or a wait.
 * And it must write nothing, unless it is named like a getter, which may fill a cache or a copy.
 */
final class Queries {
    private static final int METHODS_READ = 150;
    private static final Pattern GETTER = Pattern.compile("(get|is|has|contains|to|as|peek)([A-Z]\\w*)?|size|length|count");
    private static final Pattern ADVANCES = Pattern.compile("get(Next|And|Or[CA])\\w*");
    /** What no test would assert on, and what {@link Claims} looks at by itself. */
    private static final Pattern POINTLESS = Pattern.compile("hashCode|toString|getClass|clone|equals|stream|parallelStream|spliterator|toArray|capacity");
    private static final Pattern OF_THE_JDK = Pattern.compile("getMessage|getCause|getKey|getValue|hasNext|hasPrevious");
    private static final Pattern HARMLESS = Pattern.compile("java/(lang/(?!Runtime$|Process|Thread$|reflect/Method)|math/|text/|time/|nio/charset/|io/String|sql/(Date|Time)"
            + "|util/(?!concurrent/|Timer|prefs/|zip/|jar/|Scanner)|util/concurrent/(atomic/|Concurrent|CopyOnWrite|TimeUnit)).*|.*(Exception|Error)|\\[.*");

    private static final Map<String, Boolean> VERDICTS = new ConcurrentHashMap<>();
    private static final Map<String, ClassNode> CLASSES = new ConcurrentHashMap<>();

    private final Class<?> receiver;
    private final Deque<MethodInsnNode> pending = new ArrayDeque<>();
    private final Set<String> read = new HashSet<>();
    private boolean writes;

    private Queries(Class<?> receiver) {
        this.receiver = receiver;
    }

    static boolean isQuery(Class<?> receiver, Method method) {
        String name = method.getName();
        if (POINTLESS.matcher(name).matches()) {
            return false;
        }
        if (receiver.getClassLoader() == null || Throwable.class.isAssignableFrom(receiver) && method.getDeclaringClass() == Throwable.class) {
            return OF_THE_JDK.matcher(name).matches();
        }
        String descriptor = Type.getMethodDescriptor(method);
        return VERDICTS.computeIfAbsent(receiver.getName() + "." + name + descriptor, key -> {
            Queries walk = new Queries(receiver);
            walk.pending.add(new MethodInsnNode(INVOKEVIRTUAL, Type.getInternalName(receiver), name, descriptor));
            return walk.staysInside() && (!walk.writes || isGetter(name));
        });
    }

    private static boolean isGetter(String name) {
        return GETTER.matcher(name).matches() && !ADVANCES.matcher(name).matches();
    }

    private boolean staysInside() {
        while (!pending.isEmpty()) {
            MethodInsnNode call = pending.remove();
            if (read.add(call.owner + "." + call.name + call.desc) && (read.size() > METHODS_READ || !follow(call))) {
                return false;
            }
        }
        return true;
    }

    /** A call on one of the receiver's own classes is taken to be on the receiver, which may override the method. */
    private boolean follow(MethodInsnNode call) {
        String owner = call.getOpcode() == INVOKEVIRTUAL && isAbove(call.owner) ? Type.getInternalName(receiver) : call.owner;
        while (!owner.startsWith("java/") && !owner.startsWith("[")) {
            ClassNode type = classNamed(owner);
            if (type.name == null) {
                return false;
            }
            for (MethodNode method : type.methods) {
                if (method.name.equals(call.name) && method.desc.equals(call.desc)) {
                    scan(method);
                    return (method.access & ACC_NATIVE) == 0;
                }
            }
            owner = type.superName;
        }
        Set<Role> roles = Library.roles(owner, call.name, null);
        boolean isUnseen = !owner.equals(call.owner) && !call.name.equals("<init>") && !isGetter(call.name);
        writes |= isUnseen || roles.contains(Role.WRITES) && !owner.startsWith("java/lang/StringBu") || call.name.matches("next\\w*|previous");
        return HARMLESS.matcher(owner).matches() && !call.name.matches("wait|exit|sleep");
    }

    private void scan(MethodNode method) {
        writes |= (method.access & ACC_ABSTRACT) != 0 && !isGetter(method.name);
        for (AbstractInsnNode instruction : method.instructions) {
            int opcode = instruction.getOpcode();
            writes |= opcode == PUTSTATIC || (opcode == PUTFIELD || opcode >= IASTORE && opcode <= SASTORE) && !method.name.equals("<init>");
            if (instruction instanceof MethodInsnNode) {
                pending.add((MethodInsnNode) instruction);
            } else if (instruction instanceof InvokeDynamicInsnNode) {
                for (Object argument : ((InvokeDynamicInsnNode) instruction).bsmArgs) {
                    if (argument instanceof Handle && ((Handle) argument).getTag() >= H_INVOKEVIRTUAL) {
                        Handle target = (Handle) argument;
                        pending.add(new MethodInsnNode(INVOKESPECIAL, target.getOwner(), target.getName(), target.getDesc()));
                    }
                }
            }
        }
    }

    private boolean isAbove(String name) {
        for (Class<?> type = receiver; type.getClassLoader() != null; type = type.getSuperclass()) {
            if (Type.getInternalName(type).equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** It has no name if there is no class file, as for a proxy, whose methods may do anything. */
    private ClassNode classNamed(String name) {
        return CLASSES.computeIfAbsent(name, key -> {
            ClassNode type = new ClassNode();
            try (InputStream file = receiver.getClassLoader().getResourceAsStream(name + ".class")) {
                new ClassReader(file).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
                return type;
            } catch (IOException unreadable) {
                return new ClassNode();
            }
        });
    }
}
