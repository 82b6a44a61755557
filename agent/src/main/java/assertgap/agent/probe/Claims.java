package assertgap.agent.probe;

import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The things that an assertion could say about a value, strongest first. src/fix/claim.rs puts them into words. */
final class Claims {
    private static final int MOST_ELEMENTS = 6;

    private final Scope scope;
    private final List<String> claims = new ArrayList<>();

    private Claims(Scope scope) {
        this.scope = scope;
    }

    static List<String> about(Scope scope, Term term) {
        Claims claims = new Claims(scope);
        try {
            claims.describe(term);
        } catch (RuntimeException | StackOverflowError refused) {
            // What a broken object said before it threw still stands.
        }
        return claims.claims;
    }

    /** A claim's fields, between unit separators. `box` names the wrapper if the actual value is boxed. */
    static String encode(String kind, Term actual, String expected, String box) {
        return String.join("\u001f", kind, actual.preamble, actual.source, expected, box);
    }

    static String actualOf(String claim) {
        return claim.split("\u001f", 4)[2];
    }

    /** The values of a map's nameable keys. Entries are read by iterating, since `get` reorders some maps. */
    static List<Term> entries(Scope scope, Term term) {
        Map<?, ?> map = (Map<?, ?>) term.value;
        List<Term> values = new ArrayList<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            boolean isWorthNaming = map.size() == 1 || scope.nameOf(entry.getKey()) != null;
            String key = isWorthNaming ? Literals.nameOrLiteral(scope, entry.getKey()) : null;
            Object held = entry.getValue();
            if (key != null && held != null && !(held instanceof Map)) {
                values.add(term.thenElement(".get(" + key + ")", held));
            }
        }
        return values;
    }

    private void describe(Term term) {
        Object value = term.value;
        if (value == null) {
            add("null", term, "");
        } else if (Literals.isPlain(value)) {
            describePlain(term);
        } else {
            describeObject(term);
        }
        if (value != null && !term.type.isPrimitive()) {
            add("not-null", term, "");
        }
    }

    private void describePlain(Term term) {
        Object value = term.value;
        boolean isPrimitive = term.type.isPrimitive();
        boolean isBox = !isPrimitive && Scope.unboxed(value.getClass()).isPrimitive();
        String kind = term.type == double.class || term.type == float.class ? term.type.getName() : "equals";
        String box = isBox ? value.getClass().getSimpleName() : "";
        Term name = scope.nameOf(value, term);
        if (name == null && isPrimitive && (value instanceof Long || value instanceof Double)) {
            // The test may have passed an int, which Java widens.
            int narrowed = ((Number) value).intValue();
            name = narrowed == ((Number) value).doubleValue() ? scope.nameOf(narrowed) : null;
        }
        boolean isFixedTruth = value instanceof Boolean && name != null && name.source.equals(value.toString());
        if (name != null && !isFixedTruth && (name.type.isPrimitive() || !isPrimitive)) {
            claims.add(encode(kind, term, name.source, name.type.isPrimitive() ? box : ""));
        }
        String literal = Literals.of(scope, value);
        if (value instanceof Boolean && isPrimitive) {
            add(value.toString(), term, "");
        } else if (literal != null) {
            if (value instanceof String && ((String) value).contains(System.lineSeparator())) {
                add("equals", term, Literals.withLineSeparators((String) value));
            }
            claims.add(encode(kind, term, literal, box));
        }
    }

    private void describeObject(Term term) {
        Object value = term.value;
        Term name = scope.nameOf(value, term);
        if (name != null && !term.source.equals(name.source)) {
            add(Literals.of(scope, value) == null ? "same" : "equals", term, name.source);
        }
        if (Verifications.isStandIn(value)) {
            return;
        }
        if (term.type.isArray()) {
            describeArray(term);
        } else if (Collection.class.isAssignableFrom(term.type)) {
            describeCollection(term, (Collection<?>) value);
        } else if (Map.class.isAssignableFrom(term.type)) {
            describeMap(term, (Map<?, ?>) value);
        } else if (term.type == Optional.class) {
            Optional<?> optional = (Optional<?>) value;
            optional.ifPresent(content -> describe(term.thenElement(".get()", content)));
            describe(term.then(".isPresent()", optional.isPresent(), boolean.class));
        } else {
            describeOpaque(term, name == null);
        }
    }

    private void describeArray(Term term) {
        Object[] elements = new Object[Array.getLength(term.value)];
        for (int index = 0; index < elements.length && index <= MOST_ELEMENTS; index++) {
            elements[index] = Array.get(term.value, index);
        }
        Class<?> component = term.value.getClass().getComponentType();
        List<String> spelled = spell(elements);
        String kind = component == double.class ? "doubles" : component == float.class ? "floats" : "array";
        for (Term other : scope.all) {
            if (other.type == term.type && isAnotherName(other, term) && Objects.deepEquals(term.value, other.value)) {
                add(kind, term, other.source);
            }
        }
        if (spelled != null && !spelled.isEmpty() && scope.spell(component) != null) {
            add(kind, term, "new " + scope.spell(component) + "[] {" + String.join(", ", spelled) + "}");
        }
        describe(term.then(".length", elements.length, int.class));
    }

    private void describeCollection(Term term, Collection<?> collection) {
        int size = collection.size();
        List<String> spelled = size > MOST_ELEMENTS ? null : spell(collection.toArray());
        if (size == 0) {
            describe(term.then(".isEmpty()", true, boolean.class));
        } else if (spelled != null && collection instanceof List) {
            add("list", term, String.join(", ", spelled));
        } else if (spelled != null && collection instanceof Set) {
            Collections.sort(spelled);
            add("set", term, String.join(", ", spelled));
        }
        describe(term.then(".size()", size, int.class));
        for (Term input : scope.inputs) {
            if (input.value != null && input.value != collection && scope.wants(term.source + ".contains(")) {
                describe(term.then(".contains(" + input.source + ")", collection.contains(input.value), boolean.class));
            }
        }
    }

    private void describeMap(Term term, Map<?, ?> map) {
        if (map.isEmpty()) {
            describe(term.then(".isEmpty()", true, boolean.class));
        }
        entries(scope, term).forEach(this::describe);
        describe(term.then(".size()", map.size(), int.class));
    }

    private void describeOpaque(Term term, boolean isNameless) {
        String literal = Literals.of(scope, term.value);
        if (literal != null) {
            add("equals", term, literal);
            return;
        }
        for (Term other : scope.all) {
            if (isAnotherName(other, term) && term.value.equals(other.value)) {
                add("equals", term, other.source);
            }
        }
        if (term.value.getClass().getName().startsWith("java.util.concurrent.atomic.")) {
            Observers.apply(scope, term, "get()").forEach(this::describe);
        } else if (term.value instanceof CharSequence || term.value instanceof StringWriter || term.value instanceof ByteArrayOutputStream) {
            describe(term.then(".toString()", term.value.toString(), String.class));
        } else if (isNameless) {
            describeByTypeAndText(term);
        }
    }

    private void describeByTypeAndText(Term term) {
        String text = scope.wants(term.source + ".toString()") ? term.value.toString() : null;
        if (text != null && Literals.of(scope, text) != null) {
            add("text", term.then(".toString()", text, String.class), Literals.of(scope, text));
        }
        Class<?> type = term.value.getClass();
        if (type != term.type && type.getClassLoader() != null && scope.spell(type) != null) {
            add("equals", term.then(".getClass()", type, Class.class), scope.spell(type) + ".class");
        }
    }

    /** Whether it names another object, which the actual one could be expected to equal. */
    private boolean isAnotherName(Term other, Term actual) {
        return other.value != actual.value && scope.nameOf(other.value, actual) == other;
    }

    private List<String> spell(Object[] elements) {
        List<String> spelled = new ArrayList<>();
        for (int index = 0; index < elements.length; index++) {
            String element = index < MOST_ELEMENTS ? Literals.nameOrLiteral(scope, elements[index]) : null;
            if (element == null) {
                return null;
            }
            spelled.add(element);
        }
        return spelled;
    }

    private void add(String kind, Term actual, String expected) {
        claims.add(encode(kind, actual, expected, ""));
    }
}
