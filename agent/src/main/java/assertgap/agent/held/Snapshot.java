package assertgap.agent.held;

import assertgap.agent.boundary.Getters;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** The values that a test holds at one moment, as text, nearest first. */
final class Snapshot {
    private static final int MOST_VALUES = 3000;
    private static final int MOST_ELEMENTS = 64;
    private static final int DEEPEST = 8;
    private static final List<String> VALUES =
            Arrays.asList("java.io.File", "java.net.URI", "java.net.URL", "java.util.UUID", "java.util.Locale", "java.util.BitSet");

    final Place place;
    /** By a key that names the same value in another run. */
    final Map<String, Value> values = new LinkedHashMap<>();

    private final Queue<Value> unopened = new ArrayDeque<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    static final class Root {
        final String key;
        final Place place;
        final Object value;

        Root(String key, Place place, Object value) {
            this.key = key;
            this.place = place;
            this.value = value;
        }
    }

    static final class Value {
        String key;
        /** For a reader. */
        String way;
        /** The last field on the way, or null. */
        String field;
        String text;
        /** A field on the way has no getter. */
        boolean isHidden;
        int depth;
        Object unopened;
    }

    Snapshot(Place place, List<Root> results, Object instance, Class<?> faultyClass) {
        this.place = place;
        Value top = new Value();
        top.key = "";
        top.way = "";
        // An object goes by the first name that it is found under, so variables and fields come before calls.
        for (Root root : results) {
            if (!root.place.name.endsWith(")")) {
                add(top, root.key, root.place.name, null, root.value);
            }
        }
        if (instance != null && seen.add(instance)) {
            addFields(top, "", instance, Fields.of(instance.getClass(), false));
        }
        for (Root root : results) {
            if (root.place.name.endsWith(")")) {
                add(top, root.key, root.place.name, null, root.value);
            }
        }
        if (faultyClass != null) {
            addFields(top, faultyClass.getSimpleName() + ".", null, Fields.of(faultyClass, true));
        }
        for (Value value = unopened.poll(); value != null; value = unopened.poll()) {
            try {
                open(value, value.unopened);
            } catch (RuntimeException | LinkageError unreadable) {
                add(value, "!", "", null, unreadable.getClass());
            }
            value.unopened = null;
        }
    }

    boolean isWhole() {
        return values.size() < MOST_VALUES;
    }

    private void add(Value parent, String key, String step, Field field, Object object) {
        if (!isWhole()) {
            return;
        }
        Value value = new Value();
        value.key = parent.key + "/" + key;
        value.way = parent.way + step;
        value.field = field == null ? parent.field : field.getDeclaringClass().getName() + "." + field.getName();
        value.isHidden = parent.isHidden || field != null && !Fields.isPlain(field);
        value.depth = parent.depth + 1;
        value.text = literal(object);
        if (value.text == null) {
            value.text = "a " + nameOf(object.getClass());
            if (value.depth < DEEPEST && seen.add(object)) {
                value.unopened = object;
                unopened.add(value);
            }
        }
        values.put(value.key, value);
    }

    private void open(Value value, Object object) {
        Class<?> type = object.getClass();
        Collection<?> calls = callsOnMock(object);
        if (calls != null) {
            addCalls(value, calls);
        }
        if (type.isArray()) {
            addStep(value, ".length", Array.getLength(object));
            for (int index = 0; index < Math.min(Array.getLength(object), MOST_ELEMENTS); index++) {
                addStep(value, "[" + index + "]", Array.get(object, index));
            }
        } else if (object instanceof Optional) {
            addStep(value, ".orElse(null)", ((Optional<?>) object).orElse(null));
        } else if (object instanceof AtomicReference) {
            addStep(value, ".get()", ((AtomicReference<?>) object).get());
        } else if (object instanceof Throwable && calls == null) {
            addStep(value, ".getMessage()", ((Throwable) object).getMessage());
            addStep(value, ".getCause()", ((Throwable) object).getCause());
        } else if (type.getName().startsWith("org.springframework.test.web.servlet.MockMvc$")) {
            openExchange(value, Getters.get(object, "andReturn"));
        } else if (calls == null && !Fields.isOwn(type)) {
            openContainer(value, object);
        }
        addFields(value, ".", object, Fields.of(type, false));
    }

    private void openContainer(Value value, Object object) {
        if (object instanceof Map) {
            addStep(value, ".size()", ((Map<?, ?>) object).size());
            int index = 0;
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) object).entrySet()) {
                String key = literal(entry.getKey());
                addStep(value, ".get(" + (key == null ? "key " + index : key) + ")", entry.getValue());
                if (++index == MOST_ELEMENTS) {
                    break;
                }
            }
        } else if (object instanceof Collection) {
            addStep(value, ".size()", ((Collection<?>) object).size());
            int index = 0;
            for (Object element : (Collection<?>) object) {
                addStep(value, "[" + index + "]", element);
                if (++index == MOST_ELEMENTS) {
                    break;
                }
            }
        } else if (object instanceof Map.Entry) {
            addStep(value, ".getKey()", ((Map.Entry<?, ?>) object).getKey());
            addStep(value, ".getValue()", ((Map.Entry<?, ?>) object).getValue());
        } else if (object instanceof Future) {
            addStep(value, ".isDone()", ((Future<?>) object).isDone());
        }
    }

    /** MockMvc keeps what came of a request behind methods that no field is named after. */
    private void openExchange(Value value, Object result) {
        Object view = Getters.get(result, "getModelAndView");
        Object response = Getters.get(result, "getResponse");
        addStep(value, ".status", Getters.get(response, "getStatus"));
        addStep(value, ".redirectedUrl", Getters.get(response, "getRedirectedUrl"));
        addStep(value, ".flash", Getters.get(result, "getFlashMap"));
        addStep(value, ".view", view == null ? null : Getters.get(view, "getViewName"));
        addStep(value, ".model", view == null ? null : Getters.get(view, "getModel"));
        if (view == null) {
            addStep(value, ".content", Getters.get(response, "getContentAsString"));
        }
    }

    private void addStep(Value parent, String step, Object object) {
        add(parent, step, step, null, object);
    }

    private void addFields(Value parent, String prefix, Object owner, List<Field> fields) {
        for (Field field : fields) {
            // Keys are compared often, and grow by one of these at each step.
            String name = field.getName() + field.getDeclaringClass().getName().hashCode();
            try {
                add(parent, name, prefix + field.getName(), prefix.isEmpty() ? null : field, field.get(owner));
            } catch (IllegalAccessException closed) {
                throw new IllegalStateException(closed);
            }
        }
    }

    /** Of the calls that were made for their effect, as far as one can tell. */
    private void addCalls(Value mock, Collection<?> calls) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        Value parent = new Value();
        parent.key = mock.key;
        parent.way = "";
        parent.depth = mock.depth;
        for (Object call : calls) {
            Method method = (Method) Getters.get(call, "getMethod");
            Object[] arguments = (Object[]) Getters.get(call, "getRawArguments");
            if (method.getReturnType() == void.class || arguments.length > 0) {
                int count = counts.merge(method.getName(), 1, Integer::sum);
                for (int index = 0; index < arguments.length; index++) {
                    String way = "(argument " + (index + 1) + " of " + mock.way + "." + method.getName() + ")";
                    add(parent, method.getName() + count + " " + index, way, null, arguments[index]);
                }
            }
        }
        for (Map.Entry<String, Integer> count : counts.entrySet()) {
            add(parent, Difference.COUNT + count.getKey(), "calls of " + mock.way + "." + count.getKey(), null, count.getValue());
        }
    }

    /** Null unless it is a mock of Mockito's. */
    private static Collection<?> callsOnMock(Object object) {
        Method details = Mockito.DETAILS;
        try {
            Object found = details == null ? null : details.invoke(null, object);
            return found != null && (Boolean) Getters.get(found, "isMock") ? (Collection<?>) Getters.get(found, "getInvocations") : null;
        } catch (ReflectiveOperationException unknownVersion) {
            return null;
        }
    }

    /** Null unless it is a value that its text says all of. */
    private static String literal(Object object) {
        if (object == null || object instanceof Boolean) {
            return String.valueOf(object);
        } else if (object instanceof Enum) {
            return ((Enum<?>) object).name();
        } else if (object instanceof Character) {
            return "'" + object + "'";
        } else if (object instanceof Class) {
            return nameOf((Class<?>) object) + ".class";
        } else if (object.getClass().getClassLoader() != null) {
            return null;
        } else if (object instanceof CharSequence || object instanceof StringWriter || object instanceof ByteArrayOutputStream) {
            return "\"" + object + "\"";
        }
        String name = object.getClass().getName();
        boolean isValue = object instanceof Number || object instanceof Date || object instanceof Path || object instanceof AtomicBoolean;
        return isValue || name.startsWith("java.time.") || VALUES.contains(name) ? object.toString() : null;
    }

    /** Without what a generator adds, which differs from run to run. */
    private static String nameOf(Class<?> type) {
        String name = type.isArray() ? type.getSimpleName() : type.getName().substring(type.getName().lastIndexOf('.') + 1);
        int generated = Math.max(name.indexOf("$$"), name.indexOf("$Mockito"));
        return generated < 0 ? name : name.substring(0, generated);
    }

    private static final class Mockito {
        static final Method DETAILS = find();

        private static Method find() {
            try {
                return Class.forName("org.mockito.Mockito", false, ClassLoader.getSystemClassLoader()).getMethod("mockingDetails", Object.class);
            } catch (ReflectiveOperationException | LinkageError absent) {
                return null;
            }
        }
    }
}
