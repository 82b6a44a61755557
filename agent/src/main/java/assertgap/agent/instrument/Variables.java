package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The local variables that are added to a method. First come its {@code Frame} and the labels that outlive a block,
 * which are set on entry and appear in every stack map frame. Then comes room for use within a block.
 */
final class Variables {
    static final int NONE = -1;

    final int frame;
    /** The conditions of the guards that have let the method through. */
    final int guards;
    /** The branch that was just taken. */
    final int edge;
    /** What governs the current block, where that is a union. */
    final int governor;
    /** Where operands wait while a hook runs. */
    final int spill;
    final int firstTemporary;
    private final int firstGroup;
    private final int firstStackLabel;
    private final int[] labels;

    Variables(Code code, int groups) {
        frame = code.method.maxLocals;
        labels = new int[frame];
        Arrays.fill(labels, NONE);
        guards = frame + 1;
        edge = guards + 1;
        firstGroup = edge + 1;
        int next = firstGroup + groups;
        int depth = 0;
        int operands = 0;
        for (Block block : code.blocks) {
            depth = Math.max(depth, block.handles.isEmpty() ? block.depth : 0);
            for (AbstractInsnNode instruction : block.instructions) {
                int variable = instruction instanceof VarInsnNode ? ((VarInsnNode) instruction).var
                        : instruction instanceof IincInsnNode ? ((IincInsnNode) instruction).var : NONE;
                boolean isThis = variable == 0 && instruction.getOpcode() == ALOAD && (code.method.access & ACC_STATIC) == 0;
                if (variable != NONE && !isThis && labels[variable] == NONE) {
                    labels[variable] = next++;
                }
                operands = Math.max(operands, StackEffect.of(instruction).pops);
            }
        }
        firstStackLabel = next;
        governor = firstStackLabel + Math.max(depth, 1);
        spill = governor + 1;
        firstTemporary = spill + operands;
    }

    /** {@link #NONE} for an unused parameter, and for {@code this}, whose label is part of what governs the method. */
    int labelOf(int variable) {
        return labels[variable];
    }

    int group(int group) {
        return firstGroup + group;
    }

    /** The label of a word that stays on the operand stack from one block to the next. */
    int stackLabel(int position) {
        return firstStackLabel + position;
    }

    /** Adds the lasting variables to those of a stack map frame. */
    List<Object> extend(List<Object> original) {
        List<Object> locals = StackMaps.with(original, frame, Hook.FRAME);
        locals.addAll(Collections.nCopies(governor - frame - 1, INTEGER));
        return locals;
    }
}
