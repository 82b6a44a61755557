package assertgap.agent.boundary;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Calls a framework's methods by name, since the agent is compiled against no framework. */
public final class Getters {
    private static final ClassValue<Map<String, Method>> METHODS = new ClassValue<Map<String, Method>>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private Getters() {}

    public static Object get(Object target, String name, Object... arguments) {
        Map<String, Method> known = METHODS.get(target.getClass());
        try {
            Method method = known.get(name);
            if (method == null) {
                method = highest(target.getClass(), name, arguments.length);
                if (method == null) {
                    throw new NoSuchMethodException(name);
                }
                method.setAccessible(true);
                known.put(name, method);
            }
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException("assertgap does not know this version of " + target.getClass(), cause);
        }
    }

    /** The declaration highest in the hierarchy is the one that a module exports. */
    private static Method highest(Class<?> type, String name, int arity) {
        if (type == null) {
            return null;
        }
        for (Class<?> parent : type.getInterfaces()) {
            Method inherited = highest(parent, name, arity);
            if (inherited != null) {
                return inherited;
            }
        }
        Method inherited = highest(type.getSuperclass(), name, arity);
        if (inherited != null) {
            return inherited;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == arity) {
                return method;
            }
        }
        return null;
    }
}
