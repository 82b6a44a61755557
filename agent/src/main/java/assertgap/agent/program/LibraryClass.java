package assertgap.agent.program;

import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What the bytecode of a library's class shows of its accessors and constructors. */
public final class LibraryClass {
    /** How many calls deep a constructor is followed. */
    private static final int MAX_DEPTH = 8;
    /** A longer method is neither, and is not kept. */
    private static final int MAX_INSTRUCTIONS = 200;
    private static final ClassValue<LibraryClass> KNOWN = new ClassValue<LibraryClass>() {
        @Override
        protected LibraryClass computeValue(Class<?> type) {
            return new LibraryClass(type);
        }
    };

    private final Class<?> type;
    /** By name and descriptor. Null if the class cannot be read, as a proxy's cannot. */
    private final Map<String, MethodNode> methods;
    private final Map<String, Optional<Accessor>> accessors = new ConcurrentHashMap<>();
    private final Map<String, Boolean> storing = new ConcurrentHashMap<>();

    private LibraryClass(Class<?> type) {
        this.type = type;
        this.methods = type.getClassLoader() == null ? null : read(type);
    }

    public static LibraryClass of(Class<?> type) {
        return KNOWN.get(type);
    }

    /** Null unless the call runs an accessor. */
    public Accessor accessor(CallSite site) {
        return site.parameters > 1 ? null : accessors.computeIfAbsent(site.signature, this::findAccessor).orElse(null);
    }

    /** Whether the constructor does nothing with its arguments but keep them. */
    public boolean onlyStores(CallSite site) {
        return storing.computeIfAbsent(site.descriptor, descriptor -> onlyStores(descriptor, MAX_DEPTH));
    }

    private static Map<String, MethodNode> read(Class<?> type) {
        ClassNode node = new ClassNode();
        try (InputStream bytes = type.getResourceAsStream('/' + type.getName().replace('.', '/') + ".class")) {
            new ClassReader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        } catch (IOException | RuntimeException unreadable) {
            return null;
        }
        Map<String, MethodNode> methods = new HashMap<>();
        node.methods.forEach(method -> methods.put(method.name + method.desc, method.instructions.size() > MAX_INSTRUCTIONS ? null : method));
        return methods;
    }

    /** The class's own, or else the one that it inherits. Null if that is not known. */
    private MethodNode method(String signature) {
        if (methods == null) {
            return null;
        }
        return methods.containsKey(signature) || type.getSuperclass() == null ? methods.get(signature) : of(type.getSuperclass()).method(signature);
    }

    private Optional<Accessor> findAccessor(String signature) {
        MethodNode method = method(signature);
        return Optional.ofNullable(method == null ? null : Accessor.of(method, this::calleeOf));
    }

    private MethodNode calleeOf(MethodInsnNode call) {
        LibraryClass owner = ownerOf(call);
        return owner == null ? null : owner.method(call.name + call.desc);
    }

    private LibraryClass ownerOf(MethodInsnNode call) {
        try {
            return of(Class.forName(call.owner.replace('/', '.'), false, type.getClassLoader()));
        } catch (ClassNotFoundException | LinkageError missing) {
            return null;
        }
    }

    private boolean onlyStores(String descriptor, int depth) {
        MethodNode constructor = methods == null || depth == 0 ? null : methods.get("<init>" + descriptor);
        List<AbstractInsnNode> code = constructor == null ? Collections.emptyList() : Accessor.instructions(constructor);
        return !code.isEmpty() && code.stream().allMatch(instruction -> onlyStores(instruction, depth));
    }

    private boolean onlyStores(AbstractInsnNode instruction, int depth) {
        if (instruction instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) instruction;
            boolean constructs = call.name.equals("<init>");
            // What takes nothing cannot get at the arguments.
            if (call.desc.startsWith("()") && (constructs || call.getOpcode() == INVOKESTATIC)) {
                return true;
            }
            LibraryClass owner = constructs ? ownerOf(call) : null;
            return owner != null && owner.onlyStores(call.desc, depth - 1);
        }
        int opcode = instruction.getOpcode();
        boolean storesElsewhere = opcode == PUTFIELD && !((FieldInsnNode) instruction).owner.equals(type.getName().replace('.', '/'));
        return !storesElsewhere && opcode != GETFIELD && opcode != PUTSTATIC && opcode != AASTORE && opcode != INVOKEDYNAMIC && opcode != ATHROW;
    }
}
