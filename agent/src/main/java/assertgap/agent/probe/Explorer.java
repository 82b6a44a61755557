package assertgap.agent.probe;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Describes all that a test holds, and what the queries of those objects give, nearest first. */
final class Explorer {
    private static final int DEPTH = 3;
    private static final int ELEMENTS = 4;
    /** Past this many expressions at one place, no further object is asked. */
    private static final int BUDGET = 1500;

    private Explorer() {}

    static void explore(Scope scope, Collection<String> claims) {
        List<Term> level = new ArrayList<>(scope.results);
        scope.all.stream().filter(scope.variables::contains).forEach(level::add);
        level.addAll(Verifications.captured(scope));
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        scope.variables.forEach(variable -> seen.add(variable.value));
        int budget = BUDGET;
        for (int depth = 0; depth <= DEPTH; depth++) {
            List<Term> next = new ArrayList<>();
            for (Term term : level) {
                if (!scope.wants(term.source)) {
                    continue;
                }
                claims.addAll(Claims.about(scope, term));
                // A fault may join or part objects, so claims that are being tried are followed wherever they lead.
                boolean isNew = scope.isTrying() || budget-- > 0 && (seen.add(term.value) || scope.variables.contains(term));
                if (isNew && depth < DEPTH && isWorthAsking(term.value)) {
                    addParts(scope, term, next);
                }
            }
            level = next;
        }
    }

    private static boolean isWorthAsking(Object value) {
        return value != null && !Literals.isPlain(value) && !(value instanceof Class) && !Verifications.isStandIn(value);
    }

    private static void addParts(Scope scope, Term whole, List<Term> parts) {
        try {
            parts.addAll(Observers.queries(scope, whole));
            addElements(scope, whole, parts);
        } catch (RuntimeException | LinkageError broken) {
            // The other objects can still be asked.
        }
    }

    private static void addElements(Scope scope, Term whole, List<Term> parts) {
        Object value = whole.value;
        if (whole.type.isArray()) {
            for (int index = 0; index < Math.min(Array.getLength(value), ELEMENTS); index++) {
                parts.add(whole.thenElement("[" + index + "]", Array.get(value, index)));
            }
        } else if (whole.type == Optional.class) {
            ((Optional<?>) value).ifPresent(content -> parts.add(whole.thenElement(".get()", content)));
        } else if (List.class.isAssignableFrom(whole.type)) {
            Object[] elements = Observers.elements(value);
            for (int index = 0; elements != null && index < Math.min(elements.length, ELEMENTS); index++) {
                parts.add(whole.thenElement(".get(" + index + ")", elements[index]));
            }
        } else if (Map.class.isAssignableFrom(whole.type)) {
            parts.addAll(Claims.entries(scope, whole));
        }
    }
}
