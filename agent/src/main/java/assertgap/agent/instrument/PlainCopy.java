package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.Line;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A second copy of a method's code, within the same method, that only ticks off its lines. A test that is past its
 * budget goes there on entry, or at the next turn of a loop.
 */
final class PlainCopy {
    private static final String PROBES = "[Z";

    private final Code code;
    private final MethodNode method;
    private final MethodNode copy = new MethodNode();
    private final Map<LabelNode, LabelNode> labels = new HashMap<>();
    private final Map<AbstractInsnNode, AbstractInsnNode> twins = new HashMap<>();
    /** The code between a loop and its copy. No handler covers it. */
    private final InsnList crossings = new InsnList();
    /** The probes take the variable in which the followed code keeps its frame. */
    private final int probes;
    private final int lastPoint;

    /** The method must not have been instrumented yet. */
    PlainCopy(Code code, ClassPoints points) {
        this.code = code;
        method = code.method;
        probes = method.maxLocals;
        lastPoint = points.last();
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LabelNode) {
                labels.put((LabelNode) node, new LabelNode());
            }
        }
        for (AbstractInsnNode node : method.instructions) {
            twins.put(node, node.clone(labels));
            copy.instructions.add(twins.get(node));
        }
        copyTables();
        probe(code.blocks.get(0).instructions.get(0), points.methodPoint(code));
        code.blocks.forEach(block -> probeLines(block, points));
        StackMaps.update(copy, locals -> StackMaps.with(locals, probes, PROBES));
    }

    /** Whether the followed code can cross over where this block starts. */
    boolean canCrossAt(Block block) {
        FrameNode map = code.mapAt(block);
        boolean awaitsConstructor = map != null && map.local.stream().anyMatch(type -> type instanceof LabelNode || UNINITIALIZED_THIS.equals(type));
        return block.startsLoop() && block.depth == 0 && !awaitsConstructor && !code.locks();
    }

    /** Returns where the followed code must jump, to go on in the copy from the start of this block. */
    LabelNode crossingAt(Block block) {
        LabelNode crossing = new LabelNode();
        crossings.add(crossing);
        FrameNode map = code.mapAt(block);
        if (map != null) {
            crossings.add(StackMaps.of(StackMaps.with(map.local, probes, Hook.FRAME)));
        }
        crossings.add(new VarInsnNode(ALOAD, probes));
        crossings.add(Emitter.constantOf(lastPoint));
        crossings.add(Hook.CROSS.call());
        crossings.add(new VarInsnNode(ASTORE, probes));
        crossings.add(new JumpInsnNode(GOTO, labels.get(block.label)));
        return crossing;
    }

    /** Puts the copy after the instrumented code, and the choice between them before it. */
    void attach(String owner, boolean hasStackMaps) {
        LabelNode start = new LabelNode();
        InsnList choice = new InsnList();
        choice.add(Emitter.constantOf(lastPoint));
        choice.add(Hook.PROBES.call());
        choice.add(new InsnNode(DUP));
        choice.add(new VarInsnNode(ASTORE, probes));
        choice.add(new JumpInsnNode(IFNONNULL, start));
        method.instructions.insert(choice);
        method.instructions.add(crossings);
        method.instructions.add(start);
        if (hasStackMaps) {
            method.instructions.add(StackMaps.of(StackMaps.with(StackMaps.onEntry(owner, method), probes, PROBES)));
            // The code may start with a map of its own, and one place cannot have two.
            method.instructions.add(new InsnNode(NOP));
        }
        method.instructions.add(copy.instructions);
        method.tryCatchBlocks.addAll(copy.tryCatchBlocks);
        method.localVariables.addAll(copy.localVariables);
    }

    private void copyTables() {
        copy.tryCatchBlocks = new ArrayList<>();
        for (TryCatchBlockNode range : method.tryCatchBlocks) {
            copy.tryCatchBlocks.add(new TryCatchBlockNode(labels.get(range.start), labels.get(range.end), labels.get(range.handler), range.type));
        }
        // The message of a NullPointerException names variables.
        copy.localVariables = new ArrayList<>();
        for (LocalVariableNode variable : method.localVariables) {
            copy.localVariables.add(new LocalVariableNode(variable.name, variable.desc, variable.signature, labels.get(variable.start),
                    labels.get(variable.end), variable.index));
        }
    }

    private void probeLines(Block block, ClassPoints points) {
        List<Block> before = block.predecessors;
        int first = code.lineOf(block.instructions.get(0));
        boolean continuesLine = block.index > 0 && block.handles.isEmpty() && before.stream().allMatch(one -> code.lineOf(one.last()) == first);
        int number = continuesLine ? first : 0;
        for (AbstractInsnNode instruction : block.instructions) {
            // The JIT gives up on a handler that may throw to itself.
            if (code.lineOf(instruction) != number && !code.coversItself(block, instruction)) {
                number = code.lineOf(instruction);
                Line line = points.line(code, number);
                probe(instruction, line.isProduction() ? line.point : Line.NO_POINT);
            }
        }
    }

    private void probe(AbstractInsnNode instruction, int point) {
        if (point != Line.NO_POINT) {
            InsnList probe = new InsnList();
            probe.add(new VarInsnNode(ALOAD, probes));
            probe.add(Emitter.constantOf(point));
            probe.add(new InsnNode(ICONST_1));
            probe.add(new InsnNode(BASTORE));
            copy.instructions.insertBefore(twins.get(instruction), probe);
        }
    }
}
