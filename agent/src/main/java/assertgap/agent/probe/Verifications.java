package assertgap.agent.probe;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Reads the calls that Mockito's mocks have received, as `verify` statements and as captured arguments. */
final class Verifications {
    /** Markers that src/fix/claim.rs turns into the file's own spelling. */
    private static final String VERIFY = "«verify»";

    private static final String CAPTOR = "«captor»";
    private static final String MATCHERS = "«org.mockito.ArgumentMatchers#";

    private Verifications() {}

    /**
     * Claims that a mock received this method, or with no name any that is not stubbed: with its arguments where they
     * can be written, then with any.
     */
    static List<String> of(Scope scope, String name) {
        List<String> exact = new ArrayList<>();
        List<String> loose = new ArrayList<>();
        for (Term mock : scope.variables) {
            List<Call> calls = callsOn(mock.value);
            calls.removeIf(call -> name.isEmpty() ? call.isStubbed : !call.method.getName().equals(name));
            List<String> spelled = new ArrayList<>();
            calls.forEach(call -> spelled.add(call.spell(scope, -1)));
            for (int index = 0; index < calls.size(); index++) {
                Call call = calls.get(index);
                if (!scope.mayCall(call.method)) {
                    continue;
                }
                exact.add(claim(mock, Collections.frequency(spelled, spelled.get(index)), spelled.get(index)));
                loose.add(claim(mock, call.countIn(calls), call.spellLoosely(scope)));
            }
        }
        exact.addAll(loose);
        return exact;
    }

    /** The objects that were passed to a method which a mock received just once. */
    static List<Term> captured(Scope scope) {
        List<Term> terms = new ArrayList<>();
        for (Term mock : scope.variables) {
            List<Call> calls = callsOn(mock.value);
            for (Call call : calls) {
                for (int index = 0; index < call.arguments.length && call.countIn(calls) == 1; index++) {
                    Object argument = call.arguments[index];
                    String type = argument == null ? null : scope.spell(argument.getClass());
                    if (type != null) {
                        String captor = "«org.mockito.ArgumentCaptor»";
                        String preamble = captor + "<" + type + "> " + CAPTOR + " = "
                                + captor + ".forClass(" + type + ".class);\u001e"
                                + statement(mock, 1, call.spell(scope, index));
                        terms.add(new Term(CAPTOR + ".getValue()", argument, argument.getClass(), null, preamble));
                    }
                }
            }
        }
        return terms;
    }

    /** A mock, unlike a spy, has no state; and calling one would spoil `verifyNoMoreInteractions`. */
    static boolean isStandIn(Object value) {
        Object details = details(value);
        return details != null && !(Boolean) ask(details, "isSpy");
    }

    private static String claim(Term mock, int times, String call) {
        return Claims.encode("statement", new Term(statement(mock, times, call), null, null, null, ""), "", "");
    }

    private static String statement(Term mock, int times, String call) {
        return VERIFY + mock.source + "«times»" + times + "«call»" + call + ";";
    }

    private static List<Call> callsOn(Object value) {
        List<Call> calls = new ArrayList<>();
        Object details = details(value);
        if (details == null) {
            return calls;
        }
        for (Object invocation : (Collection<?>) ask(details, "getInvocations")) {
            calls.add(new Call((Method) ask(invocation, "getMethod"), (Object[]) ask(invocation, "getArguments"), ask(invocation, "stubInfo") != null));
        }
        return calls;
    }

    /** Null unless the value is a mock or a spy. */
    private static Object details(Object value) {
        if (value == null || Literals.isPlain(value)) {
            return null;
        }
        try {
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            Class<?> mockito = Class.forName("org.mockito.Mockito", true, loader);
            Object details = mockito.getMethod("mockingDetails", Object.class).invoke(null, value);
            return (Boolean) ask(details, "isMock") ? details : null;
        } catch (ReflectiveOperationException | LinkageError absent) {
            return null;
        }
    }

    private static Object ask(Object target, String getter) {
        try {
            Method method = target.getClass().getMethod(getter);
            method.setAccessible(true);
            return method.invoke(target);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(cause);
        }
    }

    private static final class Call {
        final Method method;
        /** With variable arguments spread out. */
        final Object[] arguments;
        final boolean isStubbed;

        Call(Method method, Object[] arguments, boolean isStubbed) {
            this.isStubbed = isStubbed;
            this.method = method;
            this.arguments = arguments;
        }

        int countIn(List<Call> calls) {
            return (int) calls.stream().filter(call -> call.method.equals(method)).count();
        }

        /** Mockito wants a matcher for every argument as soon as one has one. */
        String spell(Scope scope, int captured) {
            String[] words = new String[arguments.length];
            Arrays.setAll(words, index -> index == captured ? null : Literals.nameOrLiteral(scope, arguments[index]));
            if (Arrays.asList(words).contains(null)) {
                Arrays.setAll(words, index -> index == captured ? CAPTOR + ".capture()"
                        : words[index] == null ? any(scope, index) : MATCHERS + "eq»(" + words[index] + ")");
            }
            return method.getName() + "(" + String.join(", ", words) + ")";
        }

        String spellLoosely(Scope scope) {
            String[] words = new String[arguments.length];
            Arrays.setAll(words, index -> any(scope, index));
            return method.getName() + "(" + String.join(", ", words) + ")";
        }

        private String any(Scope scope, int index) {
            Class<?>[] parameters = method.getParameterTypes();
            boolean isSpread = method.isVarArgs() && index >= parameters.length - 1;
            Class<?> type = isSpread ? parameters[parameters.length - 1].getComponentType() : parameters[index];
            if (type.isPrimitive()) {
                String name = type.getName();
                return MATCHERS + "any" + Character.toUpperCase(name.charAt(0)) + name.substring(1) + "»()";
            }
            boolean isNameable = arguments[index] != null && type != Object.class
                    && type.getTypeParameters().length == 0 && scope.spell(type) != null;
            return MATCHERS + "any»(" + (isNameable ? scope.spell(type) + ".class" : "") + ")";
        }
    }
}
