package assertgap.agent.heap;

import assertgap.agent.program.Program;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** How much the agent can see of the objects of a class. */
public enum Nature {
    /** Cannot change, and may be shared by unrelated code: it never gets a shadow. */
    VALUE,
    ARRAY,
    LAMBDA,
    /** A mutable object of the JDK. */
    JDK,
    PROJECT,
    /** Of a library, or a proxy. */
    FOREIGN;

    private static final Set<String> VALUES = new HashSet<>(Arrays.asList(
            "java.lang.String", "java.lang.Integer", "java.lang.Long", "java.lang.Short", "java.lang.Byte",
            "java.lang.Character", "java.lang.Boolean", "java.lang.Float", "java.lang.Double", "java.lang.Class",
            "java.lang.Object", "java.util.Locale", "java.util.UUID", "java.util.regex.Pattern", "java.io.File",
            "java.net.URI", "java.net.URL", "java.lang.reflect.Method", "java.lang.reflect.Field"));
    private static final String[] VALUE_PREFIXES = {"java.math.", "java.time.", "sun.nio.cs.", "java.util.Collections$Empty"};

    private static final ClassValue<Nature> OF_CLASS = new ClassValue<Nature>() {
        @Override
        protected Nature computeValue(Class<?> type) {
            return classify(type);
        }
    };

    public static Nature of(Object object) {
        return object == null || object instanceof String || object instanceof Integer ? VALUE : OF_CLASS.get(object.getClass());
    }

    /** Whether the code that a project class inherits, if any, is the JDK's. */
    public static boolean extendsOnlyJdk(Class<?> type) {
        Class<?> ancestor = type;
        while (OF_CLASS.get(ancestor) == PROJECT) {
            ancestor = ancestor.getSuperclass();
        }
        return isJdk(ancestor.getName());
    }

    public static boolean isJdk(String name) {
        return name.startsWith("java.") || name.startsWith("jdk.") || name.startsWith("sun.");
    }

    /** A change inside it is a write to the field that holds it. */
    public boolean isContainer() {
        return this == ARRAY || this == JDK;
    }

    private static Nature classify(Class<?> type) {
        String name = type.getName();
        if (type.isArray()) {
            return ARRAY;
        } else if (Program.find(name.replace('.', '/')) != null) {
            return PROJECT;
        } else if (type.isSynthetic() && name.contains("$$Lambda")) {
            return LAMBDA;
        } else if (type.isEnum() || VALUES.contains(name) || Arrays.stream(VALUE_PREFIXES).anyMatch(name::startsWith)) {
            return name.contains("MockitoMock") ? FOREIGN : VALUE;
        }
        return isJdk(name) && !Proxy.isProxyClass(type) ? JDK : FOREIGN;
    }
}
