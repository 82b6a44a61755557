package assertgap.agent.probe;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.instrument.ProjectTransformer;
import assertgap.agent.probe.displacement.Displacement;
import assertgap.agent.program.SourceFile;
import assertgap.agent.program.Sources;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Calls {@link Probe} from the places of tests. What it adds has no branch, so the stack map frames stay as they are. */
final class ProbeInserter extends ProjectTransformer {
    private static final String HOOKS = Type.getInternalName(Probe.class);

    private final Sources sources;
    private final List<Place> places;

    ProbeInserter(Sources sources, List<Place> places) {
        super(sources);
        this.sources = sources;
        this.places = places;
    }

    @Override
    protected byte[] rewrite(ClassReader reader, SourceFile source, ClassLoader loader, String location) {
        if (source.kind == SourceFile.Kind.TEST) {
            Displacement.begin();
        }
        List<Place> here = places.stream().filter(place -> place.path.equals(source.path)).collect(Collectors.toList());
        if (here.isEmpty()) {
            return null;
        }
        ClassNode type = new ClassNode();
        reader.accept(type, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : type.methods) {
            List<Place> own = here.stream().filter(place -> place.method.equals(method.name)).collect(Collectors.toList());
            if (!own.isEmpty() && method.localVariables != null) {
                Body body = new Body(type.name, method);
                own.forEach(body::insert);
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    /** The test then reaches no place, so no assertion is written into it. */
    @Override
    protected void failed(String className, Throwable cause) {
        System.err.println("assertgap: cannot look into " + className + ": " + cause);
    }

    /** A real instruction, and how things stand before it. */
    private static final class Step {
        AbstractInsnNode instruction;
        int line;
        boolean hasEmptyStack;
        final List<LocalVariableNode> variables = new ArrayList<>();
    }

    private final class Body {
        private final String owner;
        private final MethodNode method;
        private final List<Step> steps = new ArrayList<>();

        Body(String owner, MethodNode method) {
            this.owner = owner;
            this.method = method;
            AnalyzerAdapter state = new AnalyzerAdapter(owner, method.access, method.name, method.desc, null);
            List<LocalVariableNode> live = new ArrayList<>();
            int line = 0;
            for (AbstractInsnNode node : method.instructions) {
                line = node instanceof LineNumberNode ? ((LineNumberNode) node).line : line;
                method.localVariables.stream().filter(variable -> variable.start == node).forEach(live::add);
                live.removeIf(variable -> variable.end == node);
                if (node.getOpcode() >= 0) {
                    Step step = new Step();
                    step.instruction = node;
                    step.line = line;
                    step.hasEmptyStack = state.stack != null && state.stack.isEmpty();
                    step.variables.addAll(live);
                    steps.add(step);
                }
                node.accept(state);
            }
        }

        /** A `finally` block stands in the code several times, and each copy gets a station. */
        void insert(Place place) {
            for (int index = 1; index < steps.size(); index++) {
                Step last = steps.get(index - 1);
                Step next = steps.get(index);
                if (!next.hasEmptyStack) {
                    continue;
                }
                boolean isEnd = next.instruction.getOpcode() == RETURN;
                if (place.kind == Place.Kind.AFTER && place.holds(last.line) && fallsThrough(last) && endsStatement(place, next)) {
                    insertAfter(place, index - 1);
                } else if (place.holds(next.line) && (place.kind == Place.Kind.END ? isEnd : place.kind == Place.Kind.BEFORE && !place.holds(last.line))) {
                    method.instructions.insertBefore(next.instruction, look(station(place, index, next.variables)).instructions);
                }
            }
        }

        /** The statement may be the last of its block, whose variables then end before the next instruction. */
        private void insertAfter(Place place, int index) {
            Step last = steps.get(index);
            List<LocalVariableNode> variables = new ArrayList<>(last.variables);
            for (LocalVariableNode declared : steps.get(index + 1).variables) {
                if (last.instruction instanceof VarInsnNode && ((VarInsnNode) last.instruction).var == declared.index && !variables.contains(declared)) {
                    variables.add(declared);
                }
            }
            int number = station(place, index + 1, variables);
            method.instructions.insert(last.instruction, look(number).instructions);
            int first = index;
            while (first > 0 && place.holds(steps.get(first - 1).line)) {
                first--;
            }
            for (int result = 0; result < place.results.length; result++) {
                catchResult(number, result, steps.subList(first, index + 1));
            }
        }

        private void catchResult(int number, int result, List<Step> statement) {
            Station station = Probe.STATIONS.get(number);
            String[] wanted = station.place.results[result].split(" ");
            String name = wanted[0].equals("new") ? "<init>" : wanted[0];
            List<MethodInsnNode> calls = statement.stream().map(step -> step.instruction).filter(MethodInsnNode.class::isInstance)
                    .map(MethodInsnNode.class::cast).filter(call -> call.name.equals(name)).collect(Collectors.toList());
            // The compiler adds calls of its own, as for a concatenation, and then the source's cannot be told.
            if (calls.size() != Integer.parseInt(wanted[2])) {
                return;
            }
            MethodInsnNode call = calls.get(Integer.parseInt(wanted[1]));
            Type type = name.equals("<init>") ? Type.getObjectType(call.owner) : Type.getReturnType(call.desc);
            if (type.getSize() == 0 || !sources.mayHold(call.owner) && !call.owner.startsWith("java/")) {
                return;
            }
            station.calls[result] = call;
            MethodNode code = new MethodNode();
            GeneratorAdapter emit = new GeneratorAdapter(code, ACC_STATIC, "", "()V");
            emit.visitInsn(type.getSize() == 2 ? DUP2 : DUP);
            emit.valueOf(type);
            emit.push(number);
            emit.push(result);
            emit.visitMethodInsn(INVOKESTATIC, HOOKS, "result", "(Ljava/lang/Object;II)V", false);
            method.instructions.insert(call, code.instructions);
        }

        private int station(Place place, int before, List<LocalVariableNode> variables) {
            int parameterSlots = (Type.getArgumentsAndReturnSizes(method.desc) >> 2) - ((method.access & ACC_STATIC) == 0 ? 0 : 1);
            Station station = new Station(place, method.exceptions, parameterSlots);
            variables.stream().sorted(Comparator.comparing(variable -> -variable.index)).forEach(station.variables::add);
            for (int index = 0; index < before; index++) {
                Step step = steps.get(index);
                int opcode = step.instruction.getOpcode();
                if ((opcode >= ICONST_M1 && opcode <= LDC || opcode == GETSTATIC) && !isHook(steps.get(index + 1).instruction)) {
                    station.constants.add(new AbstractMap.SimpleEntry<>(step.instruction, step.line));
                }
            }
            return Probe.STATIONS.add(station);
        }

        private MethodNode look(int number) {
            List<LocalVariableNode> variables = Probe.STATIONS.get(number).variables;
            MethodNode code = new MethodNode();
            GeneratorAdapter emit = new GeneratorAdapter(code, ACC_STATIC, "", "()V");
            emit.push(variables.size());
            emit.newArray(Type.getType(Object.class));
            for (int index = 0; index < variables.size(); index++) {
                Type type = Type.getType(variables.get(index).desc);
                emit.dup();
                emit.push(index);
                code.visitVarInsn(type.getOpcode(ILOAD), variables.get(index).index);
                emit.valueOf(type);
                emit.visitInsn(AASTORE);
            }
            emit.push(Type.getObjectType(owner));
            emit.push(number);
            emit.visitMethodInsn(INVOKESTATIC, HOOKS, "look", "([Ljava/lang/Object;Ljava/lang/Class;I)V", false);
            return code;
        }

        /** The runner has put its own into the code, with constants that are not the test's. */
        private boolean isHook(AbstractInsnNode instruction) {
            return instruction instanceof MethodInsnNode && ((MethodInsnNode) instruction).owner.startsWith("assertgap/");
        }

        private boolean fallsThrough(Step step) {
            int opcode = step.instruction.getOpcode();
            boolean leaves = opcode >= TABLESWITCH && opcode <= RETURN || opcode == ATHROW;
            return !leaves && !(step.instruction instanceof JumpInsnNode);
        }

        /** The jump at the end of a block has no line of its own. */
        private boolean endsStatement(Place place, Step next) {
            return !place.holds(next.line) || next.instruction.getOpcode() == GOTO;
        }
    }
}
