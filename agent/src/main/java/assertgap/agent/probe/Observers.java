package assertgap.agent.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Calls an observer as the test could: without a cast, and with arguments that it can name. */
final class Observers {
    private static final int ARGUMENTS_TRIED = 6;

    private Observers() {}

    /** The observer is a field's name, or a method's with brackets that are empty if it has no parameter. */
    static List<Term> apply(Scope scope, Term subject, String observer) {
        List<Term> results = new ArrayList<>();
        int bracket = observer.indexOf('(');
        if (bracket < 0) {
            read(scope, subject, observer, results);
            return results;
        }
        for (Method method : methods(scope, subject.type, observer.substring(0, bracket))) {
            if (method.getParameterCount() == 0 && observer.endsWith("()")) {
                call(subject, method, null, results);
            } else if (method.getParameterCount() == 1 && !observer.endsWith("()")) {
                for (Term argument : arguments(scope, subject, method.getParameterTypes()[0])) {
                    call(subject, method, argument, results);
                }
            }
        }
        return results;
    }

    /** A collection's elements, or null if it will not give them, as a view does whose source has changed. */
    static Object[] elements(Object collection) {
        try {
            return ((Collection<?>) collection).toArray();
        } catch (RuntimeException refused) {
            return null;
        }
    }

    private static void read(Scope scope, Term subject, String name, List<Term> results) {
        for (Class<?> type = subject.type; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name) && scope.sees(field) && isAvailable(subject, field.getModifiers())) {
                    try {
                        field.setAccessible(true);
                        results.add(subject.then("." + name, field.get(subject.value), field.getType()));
                    } catch (IllegalAccessException | RuntimeException refused) {
                        // Then it is no observer here.
                    }
                    return;
                }
            }
        }
    }

    private static void call(Term subject, Method method, Term argument, List<Term> results) {
        if (method.getReturnType() == void.class || !isAvailable(subject, method.getModifiers())) {
            return;
        }
        try {
            method.setAccessible(true);
            Object[] arguments = argument == null ? new Object[0] : new Object[] {argument.value};
            Object value = method.invoke(subject.value, arguments);
            String suffix = "." + method.getName() + "(" + (argument == null ? "" : argument.source) + ")";
            results.add(subject.then(suffix, value, method.getReturnType()));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError refused) {
            // An observer that throws supports no claim.
        }
    }

    /** A subject with no value stands for a type. */
    private static boolean isAvailable(Term subject, int modifiers) {
        return Modifier.isStatic(modifiers) == (subject.value == null);
    }

    /** One method for each list of parameters, in the same order in every JVM. */
    private static Collection<Method> methods(Scope scope, Class<?> type, String name) {
        List<Method> all = new ArrayList<>(Arrays.asList(type.getMethods()));
        for (Class<?> above = type.isInterface() ? Object.class : type; above != null; above = above.getSuperclass()) {
            all.addAll(Arrays.asList(above.getDeclaredMethods()));
        }
        all.removeIf(method -> !method.getName().equals(name) || !scope.sees(method));
        all.sort(Comparator.comparing(Method::isBridge)
                .thenComparing(method -> Arrays.toString(method.getParameterTypes())));
        Map<List<Class<?>>, Method> distinct = new LinkedHashMap<>();
        all.forEach(method -> distinct.putIfAbsent(Arrays.asList(method.getParameterTypes()), method));
        return distinct.values();
    }

    private static List<Term> arguments(Scope scope, Term subject, Class<?> parameter) {
        List<Term> candidates = new ArrayList<>(scope.inputs);
        if (parameter == int.class) {
            candidates.add(new Term("0", 0, int.class, ""));
        }
        scope.all.stream().filter(term -> !scope.inputs.contains(term)).forEach(candidates::add);
        candidates.removeIf(term -> term.value == null
                || term.value == subject.value
                || !Scope.boxed(parameter).isAssignableFrom(Scope.boxed(term.type)));
        return candidates.subList(0, Math.min(candidates.size(), ARGUMENTS_TRIED));
    }
}
