package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.output.Json;
import assertgap.agent.program.Line;
import assertgap.agent.program.Program;
import assertgap.agent.program.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Numbers the lines, methods and branch outcomes that someone wrote in a production class, and describes them. */
final class ClassPoints {
    private final ClassNode type;
    private final SourceFile source;
    /** For each line, whether it does anything that could go wrong. */
    private final Map<Integer, Boolean> active = new TreeMap<>();
    private final Map<Integer, Integer> lineOrdinals = new HashMap<>();
    private final Map<Integer, Line> lines = new HashMap<>();
    private final List<Code> methods = new ArrayList<>();
    private final Map<Block, Integer> branchOrdinals = new HashMap<>();
    private final List<Integer> branchLines = new ArrayList<>();
    private final int firstLine;
    private final int firstCase;
    private final int firstMethod;
    private final int firstBranch;

    ClassPoints(ClassNode type, SourceFile source, List<Code> codes) {
        this.type = type;
        this.source = source;
        for (Code code : codes) {
            if (source.kind == SourceFile.Kind.PRODUCTION && isWritten(code.method) && code.lineOf(code.blocks.get(0).last()) > 0) {
                add(code);
            }
        }
        active.keySet().forEach(number -> lineOrdinals.put(number, lineOrdinals.size()));
        int cases = active.size() * Line.Case.values().length;
        firstLine = Program.reserveAtoms(active.size());
        firstCase = Program.reservePoints(cases + methods.size() + branchLines.size());
        firstMethod = firstCase + cases;
        firstBranch = firstMethod + methods.size();
    }

    /** The same instance for the same number. */
    Line line(Code code, int number) {
        if (source.kind == SourceFile.Kind.TEST) {
            return lines.computeIfAbsent(number, key -> new Line(number, Line.NO_POINT, Line.NO_POINT, Labels.INPUT));
        }
        Integer ordinal = lineOrdinals.get(number);
        if (ordinal == null || !isWritten(code.method)) {
            return Line.NONE;
        }
        int cases = firstCase + ordinal * Line.Case.values().length;
        return lines.computeIfAbsent(number, key -> new Line(number, firstLine + ordinal, cases, Labels.constant(Atoms.of(firstLine + ordinal))));
    }

    /** A line of test code that holds an assertion. It must be asked for before {@link #line} is. */
    Line assertionLine(int number) {
        return lines.computeIfAbsent(number, key -> new Line(number, Program.reservePoints(1), Line.NO_POINT, Labels.INPUT));
    }

    /** No line or method of the class has a higher point. */
    int last() {
        return firstBranch;
    }

    int methodPoint(Code code) {
        int ordinal = methods.indexOf(code);
        return ordinal < 0 ? Line.NO_POINT : firstMethod + ordinal;
    }

    int branchPoint(Block branch, Block outcome) {
        Integer ordinal = branchOrdinals.get(branch);
        return ordinal == null ? Line.NO_POINT : firstBranch + ordinal + branch.successors.indexOf(outcome);
    }

    /** Its lines have points in a row, and so have the rest: the cases of each line, methods, branch outcomes. */
    Json describe() {
        Json json = new Json().open("class").field("name", type.name.replace('/', '.')).field("path", source.path);
        json.field("first", firstLine).field("rest", firstCase).numbers("lines", active.keySet());
        List<Integer> inert = new ArrayList<>(active.keySet());
        inert.removeIf(active::get);
        json.numbers("inert", inert).numbers("branches", branchLines).list("methods");
        for (Code code : methods) {
            json.row(code.method.name, code.method.desc, firstLineOf(code));
        }
        return json.endList().close();
    }

    /** Not made up by a compiler or an annotation processor. */
    boolean isWritten(MethodNode method) {
        boolean synthetic = (type.access & ACC_SYNTHETIC) != 0
                || (method.access & (ACC_SYNTHETIC | ACC_BRIDGE)) != 0 && !method.name.startsWith("lambda$");
        boolean enumHelper = (type.access & ACC_ENUM) != 0
                && (method.name.equals("values") && method.desc.startsWith("()")
                        || method.name.equals("valueOf") && method.desc.startsWith("(Ljava/lang/String;)"));
        return !synthetic && !enumHelper && !isGenerated(method.invisibleAnnotations) && !isGenerated(type.invisibleAnnotations);
    }

    private static boolean isGenerated(List<AnnotationNode> annotations) {
        return annotations != null && annotations.stream().anyMatch(annotation -> annotation.desc.endsWith("/Generated;"));
    }

    private void add(Code code) {
        methods.add(code);
        Set<AbstractInsnNode> housekeeping = Housekeeping.of(code);
        for (Block block : code.blocks) {
            // The handler that unlocks a synchronized block is the compiler's own.
            if (!block.handles.isEmpty() && block.last().getOpcode() == ATHROW && has(block, MONITOREXIT)) {
                continue;
            }
            Set<Integer> locking = new HashSet<>();
            block.instructions.stream().filter(one -> one.getOpcode() == MONITORENTER).forEach(one -> locking.add(code.lineOf(one)));
            for (int i = 0; i < block.instructions.size(); i++) {
                int number = code.lineOf(block.instructions.get(i));
                if (number > 0) {
                    boolean isIdle = isInert(block, i) || locking.contains(number) || housekeeping.contains(block.instructions.get(i));
                    active.merge(number, !isIdle, Boolean::logicalOr);
                }
            }
            if (block.branches() && code.lineOf(block.last()) > 0) {
                branchOrdinals.put(block, branchLines.size());
                block.successors.forEach(outcome -> branchLines.add(code.lineOf(block.last())));
            }
        }
    }

    private static boolean has(Block block, int opcode) {
        return block.instructions.stream().anyMatch(instruction -> instruction.getOpcode() == opcode);
    }

    private static int firstLineOf(Code code) {
        return code.blocks.get(0).instructions.stream().mapToInt(code::lineOf).filter(number -> number > 0).findFirst().orElse(0);
    }

    /** A closing brace, a jump, a catch clause, a lock or an implicit {@code super()}. */
    private static boolean isInert(Block block, int position) {
        AbstractInsnNode instruction = block.instructions.get(position);
        switch (instruction.getOpcode()) {
            case NOP:
            case GOTO:
            case RETURN:
            case MONITOREXIT:
                return true;
            case ASTORE:
                return position == 0 && !block.handles.isEmpty();
            case INVOKESPECIAL:
                return ((MethodInsnNode) instruction).name.equals("<init>") && ((MethodInsnNode) instruction).desc.equals("()V");
            case ALOAD:
                int next = position + 1 < block.instructions.size() ? block.instructions.get(position + 1).getOpcode() : ATHROW;
                return (next == INVOKESPECIAL || next == MONITOREXIT) && isInert(block, position + 1);
            default:
                return false;
        }
    }
}
