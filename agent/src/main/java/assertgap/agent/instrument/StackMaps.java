package assertgap.agent.instrument;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Mends a method's stack map frames. Computing them anew would load classes while one is being defined. */
final class StackMaps {
    private StackMaps() {}

    /** {@code variables} is null if none were added. */
    static void update(MethodNode method, Variables variables) {
        Map<LabelNode, LabelNode> allocations = new HashMap<>();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof FrameNode) {
                FrameNode map = (FrameNode) node;
                relabel(map.local, method, allocations);
                relabel(map.stack, method, allocations);
                if (variables != null) {
                    variables.extend(map);
                }
            }
        }
    }

    /** An unconstructed object is named by the offset of its {@code new}, and hooks may now come between the two. */
    private static void relabel(List<Object> types, MethodNode method, Map<LabelNode, LabelNode> allocations) {
        types.replaceAll(type -> !(type instanceof LabelNode) ? type : allocations.computeIfAbsent((LabelNode) type, old -> {
            AbstractInsnNode allocation = old;
            while (allocation.getOpcode() != Opcodes.NEW) {
                allocation = allocation.getNext();
            }
            LabelNode label = new LabelNode();
            method.instructions.insertBefore(allocation, label);
            return label;
        }));
    }
}
