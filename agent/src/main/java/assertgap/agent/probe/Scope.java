package assertgap.agent.probe;

import java.lang.invoke.MethodType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What a test can name at one place. */
final class Scope {
    /** The written object first, if source analysis could name it, and then what the call's statement mentions. */
    final List<Term> mentioned = new ArrayList<>();
    /** Those, and then all other variables, and the constants that the test has used. */
    final List<Term> all = new ArrayList<>();
    /** The test's inputs: its parameters, and the arguments in the call's statement. */
    final List<Term> inputs = new ArrayList<>();
    /** The objects that the test held before the call built its output. */
    final Set<Object> older = Collections.newSetFromMap(new IdentityHashMap<>());

    /** The local variables, latest first, and then the fields. */
    final List<Term> variables = new ArrayList<>();
    /** What the statement's calls gave, which the test has yet to keep. */
    final List<Term> results = new ArrayList<>();
    final Class<?> testClass;
    final Types types;

    private final Station station;
    /** The expressions of the claims that are being tried. Null if any may be found. */
    private final TreeSet<String> wanted;

    Scope(Station station, Class<?> testClass, Set<String> claims) {
        this.station = station;
        this.testClass = testClass;
        types = new Types(testClass.getClassLoader());
        wanted = claims == null ? null : claims.stream().map(Claims::actualOf).collect(Collectors.toCollection(TreeSet::new));
    }

    boolean isTrying() {
        return wanted != null;
    }

    /** While claims are tried, nothing is evaluated that their assertions would not evaluate. */
    boolean wants(String expression) {
        String next = isTrying() ? wanted.ceiling(expression) : expression;
        return next != null && next.startsWith(expression);
    }

    /** Whether the test could call it without declaring another exception. */
    boolean mayCall(Method method) {
        return sees(method) && Arrays.stream(method.getExceptionTypes()).allMatch(this::mayThrow);
    }

    /** A term with no value, which stands for the type's static members. */
    Term typeTerm(Class<?> type) {
        return new Term(spell(type), null, type, null, "");
    }

    static Class<?> unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    Term nameOf(Object value) {
        return nameOf(value, null);
    }

    /**
     * The test's own name for a value, or null. Only an input names a number, which others equal by chance. A variable
     * can be expected only to equal one that was there before it.
     */
    Term nameOf(Object value, Term actual) {
        boolean isPlain = Literals.isPlain(value);
        boolean isTelling = !isPlain || value instanceof String && ((String) value).length() > 1;
        for (Term term : isTelling ? all : inputs) {
            boolean isCall = term.source.endsWith(")");
            boolean isEarlier = !variables.contains(term) || variables.indexOf(term) > variables.indexOf(actual);
            if (value != null && !isCall && isEarlier && (isPlain ? value.equals(term.value) : value == term.value)) {
                return term;
            }
        }
        return null;
    }

    boolean sees(Member member) {
        return sees(member.getModifiers(), member.getDeclaringClass());
    }

    /** How the test can spell a type, for src/fix/imports.rs to shorten, or null if it cannot. */
    String spell(Class<?> type) {
        if (type.isArray()) {
            String element = spell(type.getComponentType());
            return element == null ? null : element + "[]";
        }
        if (type.isPrimitive()) {
            return type.getName();
        }
        if (type.getCanonicalName() == null || type.getName().contains("$Mockito")
                || !sees(type.getModifiers(), type)) {
            return null;
        }
        Class<?> outer = type.getEnclosingClass();
        if (outer == null) {
            return "«" + type.getName() + "»";
        }
        return spell(outer) == null ? null : spell(outer) + "." + type.getSimpleName();
    }

    /** With its type arguments. Null if it is raw, or has a wildcard or a variable. */
    String spellFully(Type type) {
        if (type instanceof Class) {
            return ((Class<?>) type).getTypeParameters().length == 0 ? spell((Class<?>) type) : null;
        }
        if (!(type instanceof ParameterizedType)) {
            return null;
        }
        String raw = spell((Class<?>) ((ParameterizedType) type).getRawType());
        List<String> arguments = Arrays.stream(((ParameterizedType) type).getActualTypeArguments()).map(this::spellFully).collect(Collectors.toList());
        return raw == null || arguments.contains(null) ? null : raw + "<" + String.join(", ", arguments) + ">";
    }

    private boolean mayThrow(Class<?> exception) {
        return RuntimeException.class.isAssignableFrom(exception) || Error.class.isAssignableFrom(exception)
                || station.exceptions.stream().anyMatch(declared -> types.named("L" + declared + ";").isAssignableFrom(exception));
    }

    private boolean sees(int modifiers, Class<?> owner) {
        return Modifier.isPublic(modifiers) || !Modifier.isPrivate(modifiers) && packageOf(owner).equals(packageOf(testClass));
    }

    private static String packageOf(Class<?> type) {
        return type.getName().substring(0, Math.max(0, type.getName().lastIndexOf('.')));
    }
}
