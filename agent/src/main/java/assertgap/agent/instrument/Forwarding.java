package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Finds lines such as {@code return add(item, 1);}. The callee's own lines answer for its effects, so such a line is
 * blind unless a test uses the result.
 */
final class Forwarding {
    private Forwarding() {}

    static Set<Integer> linesOf(Code code) {
        Set<Integer> returning = new HashSet<>();
        Set<Integer> working = new HashSet<>();
        for (Block block : code.blocks) {
            for (AbstractInsnNode instruction : block.instructions) {
                if (Code.returns(instruction) && instruction.getOpcode() != RETURN) {
                    returning.add(code.lineOf(instruction));
                } else if (!onlyPassesOn(instruction)) {
                    working.add(code.lineOf(instruction));
                }
            }
        }
        returning.removeAll(working);
        return returning;
    }

    private static boolean onlyPassesOn(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (instruction instanceof MethodInsnNode) {
            // A method of the JDK has no lines to answer for it.
            MethodInsnNode call = (MethodInsnNode) instruction;
            return !call.desc.endsWith(")V") && (!call.owner.startsWith("java/") || call.name.equals("valueOf"));
        }
        return opcode <= ALOAD || opcode == GETFIELD || opcode == GETSTATIC || opcode == CHECKCAST;
    }
}
