package assertgap.agent.instrument;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Mends a method's stack map frames. Computing them anew would load classes while one is being defined. */
final class StackMaps {
    private StackMaps() {}

    /** {@code extension} adds the new variables to those of a frame. */
    static void update(MethodNode method, UnaryOperator<List<Object>> extension) {
        Map<LabelNode, LabelNode> allocations = new HashMap<>();
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node instanceof FrameNode) {
                FrameNode map = (FrameNode) node;
                relabel(map.local, method, allocations);
                relabel(map.stack, method, allocations);
                map.local = extension.apply(map.local);
            }
        }
    }

    static FrameNode of(List<Object> locals, Object... stack) {
        return new FrameNode(Opcodes.F_NEW, locals.size(), locals.toArray(), stack.length, stack);
    }

    /** The same variables, and one more at an index beyond them. */
    static List<Object> with(List<Object> original, int index, String type) {
        List<Object> locals = new ArrayList<>(original);
        int words = 0;
        for (Object known : original) {
            words += Opcodes.LONG.equals(known) || Opcodes.DOUBLE.equals(known) ? 2 : 1;
        }
        locals.addAll(Collections.nCopies(index - words, Opcodes.TOP));
        locals.add(type);
        return locals;
    }

    static List<Object> onEntry(String owner, MethodNode method) {
        List<Object> locals = new AnalyzerAdapter(owner, method.access, method.name, method.desc, null).locals;
        // The adapter has an entry for the second word of a long or a double, and a frame has none.
        locals.removeIf(Opcodes.TOP::equals);
        return locals;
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
