package assertgap.agent.fault;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Tells which methods are there only to refuse bad input: they may throw, and neither store nor call for an effect. */
final class Guards {
    private final Path classes;
    private final Map<String, Boolean> known = new HashMap<>();

    Guards(Path classes) {
        this.classes = classes;
    }

    boolean isGuard(MethodInsnNode call) throws IOException {
        String key = call.owner + "." + call.name + call.desc;
        if (known.putIfAbsent(key, false) == null) {
            MethodNode method = find(call.owner, call);
            Set<Role> roles = Library.rolesIn(call.owner, call.name);
            boolean isLibraryGuard = call.getOpcode() == INVOKESTATIC && roles.contains(Role.DEMANDS)
                    && !roles.contains(Role.FILLS_FIRST) && !roles.contains(Role.FILLS_LAST);
            known.put(key, method == null ? isLibraryGuard : onlyThrows(method));
        }
        return known.get(key);
    }

    private boolean onlyThrows(MethodNode method) throws IOException {
        boolean mayThrow = false;
        for (AbstractInsnNode instruction : method.instructions) {
            int opcode = instruction.getOpcode();
            if (opcode == PUTFIELD || opcode == PUTSTATIC || isForEffect(instruction) && !isGuard((MethodInsnNode) instruction)) {
                return false;
            }
            mayThrow |= opcode == ATHROW || isForEffect(instruction);
        }
        // A handler may only pass on what other code threw.
        return mayThrow && method.tryCatchBlocks.isEmpty();
    }

    /** Whether it is a call with no result, or whose result is dropped. */
    static boolean isForEffect(AbstractInsnNode instruction) {
        if (!(instruction instanceof MethodInsnNode)) {
            return false;
        }
        MethodInsnNode call = (MethodInsnNode) instruction;
        int next = call.getNext().getOpcode();
        return !call.name.equals("<init>") && (call.desc.endsWith(")V") || next == POP || next == POP2);
    }

    /** Null for a method that is not among these classes. */
    private MethodNode find(String owner, MethodInsnNode call) throws IOException {
        if (owner == null || owner.startsWith("[") || !Files.isRegularFile(classes.resolve(owner + ".class"))) {
            return null;
        }
        ClassNode type = Schemata.read(new ClassReader(Files.readAllBytes(classes.resolve(owner + ".class"))));
        for (MethodNode method : type.methods) {
            if (method.name.equals(call.name) && method.desc.equals(call.desc)) {
                return method;
            }
        }
        return find(type.superName, call);
    }
}
