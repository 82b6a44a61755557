package assertgap.agent.probe;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Calls an observer as the test could: without a cast, and with arguments that it can name. */
final class Observers {
    static final Object UNREADABLE = new Object();

    private static final int ARGUMENTS_TRIED = 8;

    /** Those that return something, one for each name and list of parameters, in the same order in every JVM. */
    private static final ClassValue<Collection<Method>> METHODS = new ClassValue<Collection<Method>>() {
        @Override
        protected Collection<Method> computeValue(Class<?> type) {
            List<Method> all = Types.methodsOf(type);
            all.removeIf(method -> method.getReturnType() == void.class || method.isSynthetic() && !method.isBridge());
            all.sort(Comparator.comparing(Method::getParameterCount).thenComparing(Observers::signature).thenComparing(Method::isBridge));
            Map<String, Method> distinct = new LinkedHashMap<>();
            all.forEach(method -> distinct.putIfAbsent(signature(method), method));
            return distinct.values();
        }
    };

    private Observers() {}

    /** The observer is a field's name, or a method's with brackets that are empty if it has no parameter. */
    static List<Term> apply(Scope scope, Term subject, String observer) {
        int bracket = observer.indexOf('(');
        if (bracket < 0) {
            return fields(scope, subject, observer);
        }
        String name = observer.substring(0, bracket);
        int parameters = observer.endsWith("()") ? 0 : 1;
        return calls(scope, subject, method -> method.getName().equals(name) && method.getParameterCount() == parameters);
    }

    /** What each method gives that is safe to call, and then each field. */
    static List<Term> queries(Scope scope, Term subject) {
        List<Term> results = calls(scope, subject, method -> method.getParameterCount() <= 1 && !isOutdated(method)
                && Queries.isQuery(subject.value.getClass(), method));
        results.addAll(fields(scope, subject, field -> field.getDeclaringClass().getClassLoader() != null && !isOutdated(field)));
        return results;
    }

    static List<Term> fields(Scope scope, Term subject, String name) {
        return fields(scope, subject, field -> field.getName().equals(name));
    }

    static Object valueOf(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException | RuntimeException | LinkageError refused) {
            return UNREADABLE;
        }
    }

    /** A collection's elements, or null if it will not give them, as a view does whose source has changed. */
    static Object[] elements(Object collection) {
        try {
            return ((Collection<?>) collection).toArray();
        } catch (RuntimeException refused) {
            return null;
        }
    }

    private static List<Term> fields(Scope scope, Term subject, Predicate<Field> isWanted) {
        Map<String, Term> results = new LinkedHashMap<>();
        for (Class<?> type = subject.type; type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                boolean isVisible = !field.isSynthetic() && scope.sees(field) && isAvailable(subject, field.getModifiers());
                Object value = isVisible && isWanted.test(field) ? valueOf(field, subject.value) : UNREADABLE;
                if (value != UNREADABLE) {
                    Term term = subject.then("." + field.getName(), value, field.getType());
                    results.putIfAbsent(field.getName(), term.holding(Types.elementOf(field.getGenericType())));
                }
            }
        }
        return new ArrayList<>(results.values());
    }

    private static List<Term> calls(Scope scope, Term subject, Predicate<Method> isWanted) {
        List<Term> results = new ArrayList<>();
        for (Method method : METHODS.get(subject.type)) {
            boolean isCallable = isAvailable(subject, method.getModifiers()) && scope.wants(subject.source + "." + method.getName() + "(");
            if (!isCallable || !scope.mayCall(method) || !isWanted.test(method)) {
                continue;
            }
            if (method.getParameterCount() == 0) {
                call(scope, subject, method, null, results);
            } else {
                arguments(scope, subject, method.getParameterTypes()[0]).forEach(argument -> call(scope, subject, method, argument, results));
            }
        }
        return results;
    }

    private static void call(Scope scope, Term subject, Method method, Term argument, List<Term> results) {
        String suffix = "." + method.getName() + "(" + (argument == null ? "" : argument.source) + ")";
        if (!scope.wants(subject.source + suffix)) {
            return;
        }
        try {
            method.setAccessible(true);
            Object value = method.invoke(subject.value, argument == null ? new Object[0] : new Object[] {argument.value});
            results.add(subject.then(suffix, value, Types.resultOf(subject, method)).holding(Types.elementOf(method.getGenericReturnType())));
        } catch (ReflectiveOperationException | RuntimeException | LinkageError refused) {
            // An observer that throws supports no claim.
        }
    }

    private static <T extends AnnotatedElement & Member> boolean isOutdated(T member) {
        return member.isAnnotationPresent(Deprecated.class) && !member.getDeclaringClass().isAnnotationPresent(Deprecated.class);
    }

    /** A subject with no value stands for a type. */
    private static boolean isAvailable(Term subject, int modifiers) {
        return Modifier.isStatic(modifiers) == (subject.value == null);
    }

    private static String signature(Method method) {
        return method.getName() + Arrays.toString(method.getParameterTypes());
    }

    private static List<Term> arguments(Scope scope, Term subject, Class<?> parameter) {
        List<Term> candidates = new ArrayList<>(scope.inputs);
        if (parameter == int.class) {
            candidates.add(new Term("0", 0, int.class, null, ""));
        }
        scope.all.stream().filter(term -> !scope.inputs.contains(term)).forEach(candidates::add);
        candidates.removeIf(term -> term.value == null
                || term.value == subject.value
                || !Scope.boxed(parameter).isAssignableFrom(Scope.boxed(term.type)));
        return candidates.subList(0, Math.min(candidates.size(), ARGUMENTS_TRIED));
    }
}
