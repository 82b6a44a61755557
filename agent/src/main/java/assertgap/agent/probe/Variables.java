package assertgap.agent.probe;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Fills a {@link Scope} from a test's frame, its fields and its constants. */
final class Variables {
    /** Markers that src/fix/claim.rs reads. */
    private static final String RESULT = "«result»";

    private static final String KEEP = "«keep»";

    private static final Object[] SMALL_CONSTANTS = {-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d};

    private final Scope scope;
    private final Station station;
    private final Focus focus;
    /** By name. A local variable hides a field. */
    private final Map<String, Term> variables = new LinkedHashMap<>();

    Variables(Scope scope, Station station, Focus focus) {
        this.scope = scope;
        this.station = station;
        this.focus = focus;
    }

    void gather(Object[] values, Map<Integer, Object> results) {
        List<Term> parameters = new ArrayList<>();
        Object self = null;
        for (int index = 0; index < values.length; index++) {
            LocalVariableNode local = station.variables.get(index);
            if (local.name.equals("this")) {
                self = values[index];
            } else if (local.name.indexOf('$') < 0) {
                Term term = new Term(local.name, values[index], scope.types.named(local.desc), scope.types.elementOf(local.signature), "");
                variables.put(local.name, term);
                if (local.index < station.parameterSlots) {
                    parameters.add(0, term);
                }
            }
        }
        addFields(scope.testClass, self);
        results.forEach(this::addResult);

        for (String subject : focus.subjects) {
            mention(evaluate(subject));
        }
        for (String input : focus.inputs) {
            addInput(evaluate(input));
        }
        parameters.forEach(this::addInput);
        variables.values().stream().filter(term -> !scope.all.contains(term)).forEach(scope.all::add);
        scope.variables.addAll(variables.values());
        addConstants();
        for (Term term : scope.all) {
            if (focus.outputs != null && !focus.outputs.contains(term.source)) {
                scope.older.add(term.value);
            }
        }
    }

    /** Those of the class, of its superclasses and of the classes around it. */
    private void addFields(Class<?> own, Object self) {
        Object outer = null;
        for (Class<?> type = own; type != null && type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                boolean isVisible = type == own || scope.sees(field) || Modifier.isProtected(field.getModifiers());
                if (!isVisible || self == null && !Modifier.isStatic(field.getModifiers())) {
                    continue;
                }
                Object value = Observers.valueOf(field, self);
                if (type == own && field.getName().startsWith("this$")) {
                    outer = value;
                } else if (!field.isSynthetic() && value != Observers.UNREADABLE) {
                    variables.putIfAbsent(field.getName(), new Term(field.getName(), value, field.getType(), Types.elementOf(field.getGenericType()), ""));
                }
            }
        }
        if (own.getEnclosingClass() != null) {
            addFields(own.getEnclosingClass(), outer);
        }
    }

    private void addResult(int index, Object value) {
        MethodInsnNode call = station.calls[index];
        java.lang.reflect.Type declared = scope.types.resultOf(call);
        String spelled = scope.spellFully(declared);
        String preamble = KEEP + index + " " + (spelled == null ? "" : spelled);
        scope.results.add(new Term(RESULT, value, scope.types.erasedResultOf(call), Types.elementOf(declared), preamble));
    }

    private void addConstants() {
        for (Map.Entry<AbstractInsnNode, Integer> constant : station.constants) {
            Term term = constant(constant.getKey());
            if (term == null) {
                continue;
            }
            Term known = scope.all.stream().filter(other -> other.source.equals(term.source)).findFirst().orElse(null);
            if (known == null) {
                scope.all.add(term);
            }
            if (focus.firstLine <= constant.getValue() && constant.getValue() <= focus.lastLine) {
                addInput(known == null ? term : known);
            }
        }
    }

    /** Null if the test could not write it again. */
    private Term constant(AbstractInsnNode instruction) {
        int opcode = instruction.getOpcode();
        if (opcode == GETSTATIC) {
            FieldInsnNode field = (FieldInsnNode) instruction;
            Class<?> owner = scope.types.named("L" + field.owner + ";");
            boolean isOwn = owner.isAssignableFrom(scope.testClass) || variables.containsKey(field.name);
            List<Term> read = isOwn || scope.spell(owner) == null ? new ArrayList<>() : Observers.fields(scope, scope.typeTerm(owner), field.name);
            return read.isEmpty() || read.get(0).value == null ? null : read.get(0);
        }
        Object value = opcode == LDC ? ((LdcInsnNode) instruction).cst
                : opcode >= BIPUSH ? (Object) ((IntInsnNode) instruction).operand : SMALL_CONSTANTS[opcode - ICONST_M1];
        String literal = Literals.isPlain(value) ? Literals.of(scope, value) : null;
        return literal == null ? null : new Term(literal, value, Scope.unboxed(value.getClass()), null, "");
    }

    /** For a variable, with any fields and calls without arguments after it. Null for anything else. */
    private Term evaluate(String source) {
        String[] steps = source.replaceFirst("^this\\.", "").split("\\.");
        Term term = variables.get(steps[0]);
        for (int index = 1; index < steps.length && term != null; index++) {
            List<Term> parts = term.value == null ? new ArrayList<>() : Observers.apply(scope, term, steps[index]);
            term = parts.isEmpty() ? null : parts.get(0);
        }
        return term;
    }

    private void addInput(Term term) {
        mention(term);
        if (term != null && !scope.inputs.contains(term)) {
            scope.inputs.add(term);
        }
    }

    private void mention(Term term) {
        if (term != null && !scope.mentioned.contains(term)) {
            scope.mentioned.add(term);
            if (!scope.all.contains(term)) {
                scope.all.add(term);
            }
        }
    }
}
