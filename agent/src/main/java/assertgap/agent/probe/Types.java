package assertgap.agent.probe;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.tree.MethodInsnNode;

/** Works out the static types that the compiler gave a test's expressions. */
final class Types {
    /** In a signature whose type arguments have none of their own, the last of them. */
    private static final Pattern LAST_ARGUMENT = Pattern.compile("[^<]*<(?:[^<>;]*;)*\\+?(L[^<>;]*;)>;");

    private final ClassLoader loader;

    Types(ClassLoader loader) {
        this.loader = loader;
    }

    Class<?> named(String descriptor) {
        return MethodType.fromMethodDescriptorString("()" + descriptor, loader).returnType();
    }

    /** The last type argument, which is what a list, a map or an optional holds. Null if that is not known. */
    Class<?> elementOf(String signature) {
        Matcher matcher = LAST_ARGUMENT.matcher(signature == null ? "" : signature);
        return matcher.matches() ? named(matcher.group(1)) : null;
    }

    static Class<?> elementOf(Type type) {
        Type[] arguments = type instanceof ParameterizedType ? ((ParameterizedType) type).getActualTypeArguments() : new Type[] {null};
        Type last = arguments[arguments.length - 1];
        last = last instanceof ParameterizedType ? ((ParameterizedType) last).getRawType() : last;
        return last instanceof Class ? (Class<?>) last : null;
    }

    /** What a method gives when it is called on this receiver. */
    static Class<?> resultOf(Term receiver, Method method) {
        Type[] variables = receiver.type.getTypeParameters();
        boolean isElement = receiver.element != null && variables.length > 0
                && method.getGenericReturnType().equals(variables[variables.length - 1]);
        return isElement ? receiver.element : method.getReturnType();
    }

    Class<?> erasedResultOf(MethodInsnNode call) {
        return named(call.name.equals("<init>") ? "L" + call.owner + ";" : call.desc.substring(call.desc.indexOf(')') + 1));
    }

    /** As it is declared. Null if the method cannot be found. */
    Type resultOf(MethodInsnNode call) {
        if (call.name.equals("<init>")) {
            return erasedResultOf(call);
        }
        for (Method method : methodsOf(named("L" + call.owner + ";"))) {
            if (method.getName().equals(call.name) && org.objectweb.asm.Type.getMethodDescriptor(method).equals(call.desc)) {
                return method.getGenericReturnType();
            }
        }
        return null;
    }

    /** The public ones, and then all that it and its superclasses declare. */
    static List<Method> methodsOf(Class<?> type) {
        List<Method> all = new ArrayList<>(Arrays.asList(type.getMethods()));
        for (Class<?> above = type.isInterface() ? Object.class : type; above != null; above = above.getSuperclass()) {
            all.addAll(Arrays.asList(above.getDeclaredMethods()));
        }
        return all;
    }
}
