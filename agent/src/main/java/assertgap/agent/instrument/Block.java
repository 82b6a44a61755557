package assertgap.agent.instrument;

import assertgap.agent.run.Sink;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** A basic block. A group is a variable that holds the label of the branches which meet again at one place. */
final class Block {
    static final int UNREACHABLE = -1;

    final int index;
    /** Real instructions only, and none of another agent's probes. */
    final List<AbstractInsnNode> instructions = new ArrayList<>();
    /** Distinct, and without exception edges. */
    final List<Block> successors = new ArrayList<>(2);
    final List<Block> predecessors = new ArrayList<>(2);
    /** The ranges that it is the handler of. */
    final List<TryCatchBlockNode> handles = new ArrayList<>(0);
    /** Null if nothing jumps to it. */
    LabelNode label;
    /** Words on the operand stack where it starts. */
    int depth = UNREACHABLE;

    /** It throws, or calls a test's {@code fail}. */
    boolean fails;
    /** Every path from it fails. */
    boolean doomed = true;
    /** The groups that decide whether it runs. */
    final BitSet governors = new BitSet();
    /** The group of the branch that ends it, and what that branch is. */
    int group;
    Sink sink;
    /** For a handler: the group of the throw that reached it, and whether a test would fail without that throw. */
    int handlerGroup;
    boolean expectsThrow;

    Block(int index) {
        this.index = index;
    }

    AbstractInsnNode last() {
        return instructions.get(instructions.size() - 1);
    }

    boolean startsLoop() {
        return predecessors.stream().anyMatch(predecessor -> predecessor.index >= index);
    }

    boolean branches() {
        return successors.size() > 1;
    }

    /** It can go on, or go to where it can only fail. */
    boolean isGuard() {
        for (Block successor : successors) {
            if (successor.doomed && !doomed) {
                return true;
            }
        }
        return false;
    }
}
