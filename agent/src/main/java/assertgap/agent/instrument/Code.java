package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** A method's original instructions, cut into basic blocks, each with its line. */
final class Code {
    final MethodNode method;
    final List<Block> blocks = new ArrayList<>();
    /** It uses subroutines, so its stack cannot be followed. */
    boolean isAncient;

    private final Map<LabelNode, Block> targets = new HashMap<>();
    private final Map<AbstractInsnNode, Integer> lines = new HashMap<>();
    private final AbstractInsnNode[] nodes;
    /** Words on the operand stack before each node. */
    private final int[] depths;
    private final Map<AbstractInsnNode, Integer> positions = new HashMap<>();

    Code(String owner, MethodNode method) {
        this.method = method;
        nodes = method.instructions.toArray();
        depths = new int[nodes.length];
        cut();
        blocks.forEach(this::connect);
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            targets.get(range.handler).handles.add(range);
        }
        if (!isAncient) {
            measureStack(owner);
        }
    }

    /** Zero where the class file does not say. */
    int lineOf(AbstractInsnNode instruction) {
        return lines.get(instruction);
    }

    /** Whether the operand stack is empty after the instruction. */
    boolean endsStatement(AbstractInsnNode instruction) {
        int position = positions.get(instruction);
        return depths[position] == StackEffect.of(instruction).pops - StackEffect.of(instruction).pushes;
    }

    /** The original node that followed the instruction. */
    AbstractInsnNode nodeAfter(AbstractInsnNode instruction) {
        return nodes[positions.get(instruction) + 1];
    }

    /**
     * The name of the variable that an instruction stores, or with a null one, of a parameter. Null for one of the
     * compiler's own; a question mark if the class file names none.
     */
    String variableName(int index, AbstractInsnNode store) {
        if (method.localVariables == null || method.localVariables.isEmpty()) {
            return "?";
        }
        int position = store == null ? 0 : positions.get(store);
        LocalVariableNode nearest = null;
        for (LocalVariableNode variable : method.localVariables) {
            // A variable's range starts just after its first store, or after the last arm of a branch that has one.
            boolean isLater = variable.index == index && position < positions.get(variable.end);
            if (isLater && (nearest == null || positions.get(variable.start) < positions.get(nearest.start))) {
                nearest = variable;
            }
        }
        return nearest == null ? null : nearest.name;
    }

    /** Whether the compiler added this call, to close the resource of a {@code try}. */
    boolean closesResource(AbstractInsnNode call) {
        int variable = closedVariable(call);
        return variable >= 0 && Arrays.stream(nodes).anyMatch(other -> closedVariable(other) == variable && suppressesFailure(other));
    }

    /** Negative unless the instruction calls {@code close} on a local variable. */
    private int closedVariable(AbstractInsnNode instruction) {
        boolean closes = instruction instanceof MethodInsnNode && ((MethodInsnNode) instruction).name.equals("close");
        AbstractInsnNode receiver = closes ? nodes[positions.get(instruction) - 1] : null;
        return receiver instanceof VarInsnNode ? ((VarInsnNode) receiver).var : -1;
    }

    private boolean suppressesFailure(AbstractInsnNode instruction) {
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            if (isIn(range, instruction) && targets.get(range.handler).instructions.stream().anyMatch(Code::addsSuppressed)) {
                return true;
            }
        }
        return false;
    }

    private static boolean addsSuppressed(AbstractInsnNode instruction) {
        return instruction instanceof MethodInsnNode && ((MethodInsnNode) instruction).name.equals("addSuppressed");
    }

    boolean isIn(TryCatchBlockNode range, AbstractInsnNode instruction) {
        int position = positions.get(instruction);
        return positions.get(range.start) < position && position < positions.get(range.end);
    }

    /** The handler of a {@code finally} or {@code synchronized} covers its own start. */
    boolean coversItself(Block handler, AbstractInsnNode instruction) {
        return handler.handles.stream().anyMatch(range -> isIn(range, instruction));
    }

    /** The stack map frame where the block starts, or null. */
    FrameNode mapAt(Block block) {
        for (int position = block.label == null ? nodes.length : positions.get(block.label); position < nodes.length; position++) {
            if (nodes[position].getOpcode() >= 0 || nodes[position] instanceof FrameNode) {
                return nodes[position] instanceof FrameNode ? (FrameNode) nodes[position] : null;
            }
        }
        return null;
    }

    /** How many instructions lie between the start of a loop and its last jump back. */
    int loopSize(Block start) {
        int last = start.predecessors.stream().mapToInt(block -> block.index).max().orElse(start.index);
        return blocks.subList(start.index, last + 1).stream().mapToInt(block -> block.instructions.size()).sum();
    }

    boolean locks() {
        return Arrays.stream(nodes).anyMatch(node -> node.getOpcode() == MONITORENTER);
    }

    private void cut() {
        Set<LabelNode> leaders = new HashSet<>();
        method.tryCatchBlocks.forEach(range -> leaders.add(range.handler));
        method.instructions.forEach(instruction -> leaders.addAll(jumpTargets(instruction)));
        int probes = jacocoVariable();
        int skipped = 0;
        int line = 0;
        Block block = null;
        Deque<Integer> allocations = new ArrayDeque<>();
        for (AbstractInsnNode node : method.instructions) {
            positions.put(node, positions.size());
            if (node instanceof LineNumberNode) {
                line = ((LineNumberNode) node).line;
            } else if (leaders.contains(node)) {
                block = block != null && block.instructions.isEmpty() ? block : newBlock();
                block.label = (LabelNode) node;
                targets.put(block.label, block);
            } else if (node.getOpcode() == ALOAD && ((VarInsnNode) node).var == probes) {
                // The index, the constant true and the store follow.
                skipped = 3;
            } else if (node.getOpcode() >= 0 && skipped-- <= 0) {
                block = block == null ? newBlock() : block;
                block.instructions.add(node);
                if (node.getOpcode() == NEW) {
                    allocations.push(line);
                }
                // The compiler leaves a constructor's call on the line of its last argument.
                boolean constructs = node instanceof MethodInsnNode && ((MethodInsnNode) node).name.equals("<init>");
                lines.put(node, constructs && !allocations.isEmpty() ? allocations.pop() : line);
                isAncient |= node.getOpcode() == JSR || node.getOpcode() == RET;
                block = fallsThrough(node) && jumpTargets(node).isEmpty() ? block : null;
            }
        }
    }

    /** The variable in which JaCoCo keeps its probes, or -1. */
    private int jacocoVariable() {
        AbstractInsnNode node = method.instructions.getFirst();
        while (node.getOpcode() < 0) {
            node = node.getNext();
        }
        Object constant = node instanceof LdcInsnNode ? ((LdcInsnNode) node).cst : null;
        String name = node instanceof MethodInsnNode ? ((MethodInsnNode) node).name
                : constant instanceof ConstantDynamic ? ((ConstantDynamic) constant).getName() : "";
        for (int i = 0; name.startsWith("$jacoco") && i < 4 && node != null; i++, node = node.getNext()) {
            if (node.getOpcode() == ASTORE) {
                return ((VarInsnNode) node).var;
            }
        }
        return -1;
    }

    private Block newBlock() {
        Block block = new Block(blocks.size());
        blocks.add(block);
        return block;
    }

    private void connect(Block block) {
        if (fallsThrough(block.last()) && block.index + 1 < blocks.size()) {
            link(block, blocks.get(block.index + 1));
        }
        for (LabelNode target : jumpTargets(block.last())) {
            link(block, targets.get(target));
        }
    }

    private static void link(Block from, Block to) {
        if (!from.successors.contains(to)) {
            from.successors.add(to);
            to.predecessors.add(from);
        }
    }

    private void measureStack(String owner) {
        Frame<BasicValue>[] frames;
        try {
            frames = new Analyzer<>(new BasicInterpreter()).analyze(owner, method);
        } catch (AnalyzerException invalid) {
            throw new IllegalArgumentException(invalid);
        }
        for (int position = 0; position < frames.length; position++) {
            for (int i = 0; frames[position] != null && i < frames[position].getStackSize(); i++) {
                depths[position] += frames[position].getStack(i).getSize();
            }
        }
        for (Block block : blocks) {
            int start = positions.get(block.instructions.get(0));
            block.depth = frames[start] == null ? Block.UNREACHABLE : depths[start];
        }
    }

    static boolean returns(AbstractInsnNode instruction) {
        return instruction.getOpcode() >= IRETURN && instruction.getOpcode() <= RETURN;
    }

    static boolean fallsThrough(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        return !returns(instruction) && opcode != GOTO && opcode != ATHROW && opcode != TABLESWITCH && opcode != LOOKUPSWITCH;
    }

    static List<LabelNode> jumpTargets(AbstractInsnNode instruction) {
        if (instruction instanceof JumpInsnNode) {
            return Collections.singletonList(((JumpInsnNode) instruction).label);
        } else if (instruction instanceof TableSwitchInsnNode) {
            return withDefault(((TableSwitchInsnNode) instruction).labels, ((TableSwitchInsnNode) instruction).dflt);
        } else if (instruction instanceof LookupSwitchInsnNode) {
            return withDefault(((LookupSwitchInsnNode) instruction).labels, ((LookupSwitchInsnNode) instruction).dflt);
        }
        return Collections.emptyList();
    }

    private static List<LabelNode> withDefault(List<LabelNode> cases, LabelNode otherwise) {
        List<LabelNode> labels = new ArrayList<>(cases);
        labels.add(otherwise);
        return labels;
    }
}
