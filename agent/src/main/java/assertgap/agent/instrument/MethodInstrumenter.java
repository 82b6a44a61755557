package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.Line;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Program;
import assertgap.agent.run.Sink;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Instruments one method: its entry, its lines, its branches and handlers, and the exceptions that leave it. */
final class MethodInstrumenter {
    private final Code code;
    private final MethodNode method;
    private final MethodInfo info;
    private final ClassPoints points;
    private final Variables variables;
    private final Emitter out;
    private final Operands operands;
    private final Instructions instructions;
    private final boolean hasGuards;
    private final Set<Integer> forwardingLines;
    /** Null if the method has none. */
    private final PlainCopy plain;

    MethodInstrumenter(Code code, MethodInfo info, ClassPoints points, boolean hasRoomForCopy) {
        // These two begin a record of their own, which a plain copy would not notice.
        boolean changesRecord = info.isInitialiser || info.isTest && info.isConstructor;
        plain = hasRoomForCopy && !changesRecord ? new PlainCopy(code, points) : null;
        this.code = code;
        this.method = code.method;
        this.info = info;
        this.points = points;
        variables = new Variables(code, Control.analyse(code, info.isTest));
        out = new Emitter(method.instructions, variables);
        operands = new Operands(out);
        instructions = new Instructions(out, operands, code, info.owner);
        forwardingLines = Forwarding.linesOf(code);
        hasGuards = code.blocks.stream().anyMatch(block -> block.sink == Sink.GUARD);
    }

    void instrument(boolean hasStackMaps) {
        enter();
        for (Block block : code.blocks) {
            if (block.depth != Block.UNREACHABLE) {
                instrument(block);
            }
        }
        StackMaps.update(method, variables::extend);
        catchEverything(hasStackMaps);
        if (plain != null) {
            plain.attach(info.owner.name, hasStackMaps);
        }
    }

    private void enter() {
        boolean isStatic = (method.access & ACC_STATIC) != 0;
        if (isStatic || info.isConstructor) {
            out.op(ACONST_NULL);
        } else {
            out.add(new VarInsnNode(ALOAD, 0));
        }
        out.constant(Program.METHODS.add(info)).call(Hook.ENTER).add(new VarInsnNode(ASTORE, variables.frame));
        for (int variable = variables.frame + 1; variable < variables.governor; variable++) {
            out.constant(0).storeInt(variable);
        }
        out.frame().add(new FieldInsnNode(GETFIELD, Hook.FRAME, "control", "I")).storeInt(variables.group(Control.ENTRY));
        Type[] parameters = Type.getArgumentTypes(method.desc);
        for (int i = 0, variable = isStatic ? 0 : 1; i < parameters.length; variable += parameters[i++].getSize()) {
            if (variables.labelOf(variable) != Variables.NONE) {
                out.frame().constant(i).call(Hook.ARGUMENT).storeInt(variables.labelOf(variable));
            }
            String name = info.isTest && !info.isLambda ? code.variableName(variable, null) : null;
            if (name != null && Emitter.isReference(parameters[i])) {
                out.load(parameters[i], variable).hold(name);
            }
        }
        if (!info.isConstructor) {
            instructions.invocations.initialised = new LabelNode();
            out.add(instructions.invocations.initialised);
        }
        out.before(method.instructions.getFirst());
    }

    private void instrument(Block block) {
        List<AbstractInsnNode> list = block.instructions;
        operands.startBlock(block.depth);
        int first = block.handles.isEmpty() ? 0 : startHandler(block);
        probeArrival(block);
        if (block.startsLoop()) {
            turn(block);
        }
        operands.governor = governorOf(block);
        operands.line = inheritedLine(block);
        for (int i = first; i < list.size(); i++) {
            AbstractInsnNode instruction = list.get(i);
            Line line = lineOf(instruction);
            if (line != operands.line) {
                out.frame().constant(line.id).call(Hook.LINE);
                operands.line = line;
            }
            if (Code.jumpTargets(instruction).isEmpty()) {
                instructions.visit(i > 0 ? list.get(i - 1) : null, instruction, i + 1 < list.size() ? list.get(i + 1) : null);
            } else {
                jump(block, instruction);
            }
            out.before(instruction);
        }
        if (Code.fallsThrough(block.last()) && Code.jumpTargets(block.last()).isEmpty()) {
            operands.endBlock();
            out.before(code.nodeAfter(block.last()));
        }
    }

    private void turn(Block block) {
        out.frame().constant(code.loopSize(block)).call(Hook.TURN);
        if (plain != null && plain.canCrossAt(block)) {
            out.add(new JumpInsnNode(IFNE, plain.crossingAt(block)));
        } else {
            out.op(POP);
        }
    }

    /**
     * Returns how many instructions must stay bare. The handler of a {@code finally} or {@code synchronized} covers
     * its own start, where a hook that overflowed the stack would loop for ever.
     */
    private int startHandler(Block block) {
        List<AbstractInsnNode> list = block.instructions;
        int bare = 0;
        while (bare + 1 < list.size() && code.coversItself(block, list.get(bare))) {
            bare++;
        }
        int group = variables.group(block.handlerGroup);
        boolean stored = bare > 0 && code.endsStatement(list.get(bare - 1)) && list.get(0).getOpcode() == ASTORE;
        int exception = stored ? ((VarInsnNode) list.get(0)).var : Variables.NONE;
        if (stored) {
            out.add(new VarInsnNode(ALOAD, exception));
        } else {
            out.op(DUP);
        }
        out.frame().constant(block.expectsThrow ? 1 : 0).call(Hook.CAUGHT).op(DUP).storeInt(group);
        out.storeInt(stored ? variables.labelOf(exception) : variables.stackLabel(0));
        operands.startBlock(stored ? 0 : 1);
        return stored ? bare : 0;
    }

    /** The line that the frame is known to be on when the block starts, or null. */
    private Line inheritedLine(Block block) {
        Line line = block.index == 0 ? Line.NONE : null;
        for (Block predecessor : block.predecessors) {
            Line last = lineOf(predecessor.last());
            if (line != null && line != last) {
                return null;
            }
            line = last;
        }
        return block.handles.isEmpty() ? line : null;
    }

    private Value governorOf(Block block) {
        Value governor = hasGuards ? Value.of(variables.guards) : Value.NONE;
        for (int group = block.governors.nextSetBit(0); group >= 0; group = block.governors.nextSetBit(group + 1)) {
            governor = governor.with(Value.of(variables.group(group)));
        }
        if (governor.variables.cardinality() < 2) {
            return governor;
        }
        out.label(governor).storeInt(variables.governor);
        return Value.of(variables.governor);
    }

    private void probeArrival(Block block) {
        boolean edgeWasSet = false;
        for (Block branch : block.predecessors) {
            int point = points.branchPoint(branch, block);
            if (point != Line.NO_POINT && isOnlyWayTo(block)) {
                out.frame().constant(point).call(Hook.HIT);
            } else if (point != Line.NO_POINT) {
                out.frame().loadInt(variables.edge).constant(branch.index + 1).constant(point).call(Hook.TOOK);
            }
            edgeWasSet |= setsEdge(branch);
        }
        if (edgeWasSet) {
            out.constant(0).storeInt(variables.edge);
        }
    }

    private static boolean isOnlyWayTo(Block block) {
        return block.predecessors.size() == 1 && block.index > 0;
    }

    private boolean setsEdge(Block block) {
        return info.point != Line.NO_POINT && block.branches() && !block.successors.stream().allMatch(MethodInstrumenter::isOnlyWayTo);
    }

    private void jump(Block block, AbstractInsnNode jump) {
        Value condition = operands.pop(StackEffect.of(jump).pops);
        if (!block.branches()) {
            operands.endBlock();
            return;
        }
        probeBoundary(jump.getOpcode());
        if (info.isTest && block.isGuard()) {
            out.frame().call(Hook.ASSERTS);
        }
        out.frame().label(operands.governed(condition)).constant(block.sink.ordinal()).call(Hook.BRANCH);
        operands.endBlock();
        if (block.sink == Sink.GUARD) {
            out.op(DUP).call(Hook.WEAKEN).loadInt(variables.guards).call(Hook.UNION).storeInt(variables.guards);
        }
        out.storeInt(variables.group(block.group));
        if (setsEdge(block)) {
            out.constant(block.index + 1).storeInt(variables.edge);
        }
    }

    private void probeBoundary(int opcode) {
        if (operands.line.isProduction() && opcode >= IFLT && opcode <= IFLE) {
            out.op(DUP).constant(0).frame().call(Hook.COMPARE);
        } else if (operands.line.isProduction() && opcode >= IF_ICMPLT && opcode <= IF_ICMPLE) {
            out.op(DUP2).frame().call(Hook.COMPARE);
        }
    }

    private Line lineOf(AbstractInsnNode instruction) {
        Line line = points.line(code, code.lineOf(instruction));
        return line.isProduction() && forwardingLines.contains(line.number) && !Code.returns(instruction) ? line.weakened() : line;
    }

    private void catchEverything(boolean hasStackMaps) {
        LabelNode start = instructions.invocations.initialised;
        if (start == null) {
            return;
        }
        LabelNode handler = new LabelNode();
        out.add(handler);
        if (hasStackMaps) {
            out.add(StackMaps.of(StackMaps.with(Collections.emptyList(), variables.frame, Hook.FRAME), "java/lang/Throwable"));
        }
        out.op(DUP).frame().call(Hook.ESCAPE).op(ATHROW).after(method.instructions.getLast());
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }
}
