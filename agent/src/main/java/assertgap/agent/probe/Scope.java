package assertgap.agent.probe;

import java.lang.invoke.MethodType;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** What a test can name at one place. */
final class Scope {
    /** The written object first, if source analysis could name it, and then what the call's statement mentions. */
    final List<Term> mentioned = new ArrayList<>();
    /** Those, and then all other variables. */
    final List<Term> all = new ArrayList<>();
    /** The test's inputs: its parameters, and the arguments in the call's statement. */
    final List<Term> inputs = new ArrayList<>();
    /** Types that the statement names, whose static members may be observers. */
    final List<Term> types = new ArrayList<>();
    /** The objects that the test held before the call built its output. */
    final Set<Object> older = Collections.newSetFromMap(new IdentityHashMap<>());

    private final String testPackage;

    /** Each variable is its source, its role, its value, whether that is primitive, its static type, and whether it is older. */
    Scope(Class<?> neighbour, List<Object[]> variables) {
        testPackage = packageOf(neighbour);
        for (Object[] variable : variables) {
            String source = (String) variable[0];
            String role = (String) variable[1];
            if (role.equals("type")) {
                types.add(new Term(source, null, (Class<?>) variable[2], ""));
                continue;
            }
            Class<?> type = (Class<?>) variable[4];
            Term term = new Term(source, variable[2], (Boolean) variable[3] ? unboxed(type) : type, "");
            all.add(term);
            if ((Boolean) variable[5]) {
                older.add(term.value);
            }
            if (!role.equals("other")) {
                mentioned.add(term);
            }
            if (role.equals("input")) {
                inputs.add(term);
            }
        }
    }

    static Class<?> unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** The test's own name for a value, or null. Only an input names a number, which others equal by chance. */
    Term nameOf(Object value) {
        boolean isPlain = Literals.isPlain(value);
        boolean isTelling = !isPlain || value instanceof String && ((String) value).length() > 1;
        for (Term term : isTelling ? all : inputs) {
            boolean isCall = term.source.endsWith(")");
            if (value != null && !isCall && (isPlain ? value.equals(term.value) : value == term.value)) {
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

    private boolean sees(int modifiers, Class<?> owner) {
        return Modifier.isPublic(modifiers) || !Modifier.isPrivate(modifiers) && packageOf(owner).equals(testPackage);
    }

    private static String packageOf(Class<?> type) {
        return type.getName().substring(0, Math.max(0, type.getName().lastIndexOf('.')));
    }
}
