package assertgap.agent.instrument;

import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import assertgap.agent.run.Sink;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Finds what governs each block, and what each branch is for.
 *
 * <p>The failing side of a guard is left out of the post-dominators. What follows a guard does depend on it, but only
 * weakly, and {@link MethodInstrumenter} adds that apart.
 */
final class Control {
    /** The group of the method's own call. */
    static final int ENTRY = 0;

    private final Code code;
    private final boolean isTest;
    private final PostDominators postDominators;
    private final Map<Integer, Integer> groupByJoin = new HashMap<>();
    private int groups = ENTRY + 1;

    private Control(Code code, boolean isTest) {
        this.code = code;
        this.isTest = isTest;
        markDoomed();
        List<List<Integer>> graph = new ArrayList<>();
        for (Block block : code.blocks) {
            List<Integer> successors = new ArrayList<>(2);
            for (Block successor : block.successors) {
                if (continues(block, successor)) {
                    successors.add(successor.index);
                }
            }
            graph.add(successors);
        }
        postDominators = new PostDominators(graph);
    }

    /** Fills in the blocks, and returns the number of groups. */
    static int analyse(Code code, boolean isTest) {
        Control control = new Control(code, isTest);
        control.govern(ENTRY, 0, control.postDominators.exit);
        for (Block block : code.blocks) {
            if (block.branches()) {
                control.analyseBranch(block);
            }
            if (!block.handles.isEmpty()) {
                control.analyseHandler(block);
            }
        }
        return control.groups;
    }

    /** Whether this call in test code always fails the test. */
    static boolean alwaysFails(AbstractInsnNode instruction) {
        if (!(instruction instanceof MethodInsnNode)) {
            return false;
        }
        MethodInsnNode call = (MethodInsnNode) instruction;
        int constant = call.getPrevious() == null ? Opcodes.NOP : call.getPrevious().getOpcode();
        // An inherited method is named through the test's own class.
        return call.name.equals("fail") || Library.rolesIn(call.owner, call.name).contains(Role.FAILS)
                || call.name.equals("assertTrue") && constant == Opcodes.ICONST_0 && !isJumpTarget(call.getPrevious());
    }

    private static boolean isJumpTarget(AbstractInsnNode instruction) {
        return instruction.getPrevious() instanceof FrameNode;
    }

    private static boolean continues(Block from, Block to) {
        return !from.fails && (from.doomed || !to.doomed);
    }

    private void markDoomed() {
        Deque<Block> pending = new ArrayDeque<>();
        for (Block block : code.blocks) {
            block.fails = block.last().getOpcode() == Opcodes.ATHROW;
            for (int i = 0; isTest && i < block.instructions.size(); i++) {
                block.fails |= alwaysFails(block.instructions.get(i));
            }
            if (Code.returns(block.last())) {
                pending.add(block);
            }
        }
        for (Block block = pending.poll(); block != null; block = pending.poll()) {
            if (block.doomed && !block.fails) {
                block.doomed = false;
                pending.addAll(block.predecessors);
            }
        }
    }

    private void analyseBranch(Block block) {
        int join = postDominators.of(block.index);
        block.group = groupByJoin.computeIfAbsent(join, key -> groups++);
        for (Block successor : block.successors) {
            govern(block.group, successor.index, continues(block, successor) ? join : postDominators.exit);
        }
        BitSet region = region(block, join);
        if (isTest && (block.isGuard() || region.stream().anyMatch(index -> code.blocks.get(index).isGuard()))) {
            block.sink = Sink.ORACLE;
        } else {
            block.sink = block.isGuard() ? Sink.GUARD : region.get(block.index) ? Sink.LOOP : Sink.BRANCH;
        }
    }

    /** A handler is one side of a branch whose other side is the code that it protects. */
    private void analyseHandler(Block handler) {
        handler.handlerGroup = groups++;
        int join = handler.index;
        for (TryCatchBlockNode range : handler.handles) {
            for (Block block : code.blocks) {
                if (block != handler && overlaps(range, block)) {
                    join = postDominators.common(join, block.index);
                    handler.expectsThrow |= isTest && range.type != null && block.doomed && !handler.doomed;
                }
            }
        }
        handler.governors.set(handler.handlerGroup);
        govern(handler.handlerGroup, handler.index, join);
    }

    private boolean overlaps(TryCatchBlockNode range, Block block) {
        for (AbstractInsnNode instruction : block.instructions) {
            if (code.isIn(range, instruction)) {
                return true;
            }
        }
        return false;
    }

    private void govern(int group, int first, int join) {
        for (int node = first; node != join && node != postDominators.exit; node = postDominators.of(node)) {
            code.blocks.get(node).governors.set(group);
        }
    }

    /** The blocks that may run after the branch and before its join. */
    private BitSet region(Block branch, int join) {
        BitSet region = new BitSet();
        Deque<Block> pending = new ArrayDeque<>(branch.successors);
        for (Block block = pending.poll(); block != null; block = pending.poll()) {
            if (block.index != join && !region.get(block.index)) {
                region.set(block.index);
                if (!block.fails) {
                    pending.addAll(block.successors);
                }
            }
        }
        return region;
    }
}
