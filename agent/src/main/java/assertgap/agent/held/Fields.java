package assertgap.agent.held;

import static org.objectweb.asm.Opcodes.*;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The fields whose values a test could come to see: those that it can read, and those that a query reads. */
public final class Fields {
    /** The project's classes, each with whether it is test code. */
    private static final Map<String, Boolean> IS_TEST = new ConcurrentHashMap<>();
    /** By name alone, since an instruction may name a field by a subclass. */
    private static final Set<String> QUERIED = ConcurrentHashMap.newKeySet();
    private static final Set<String> RETURNED = ConcurrentHashMap.newKeySet();
    private static final ClassValue<List<Field>> DECLARED = new ClassValue<List<Field>>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return readable(type);
        }
    };

    private Fields() {}

    public static void learn(ClassNode type, boolean isTest) {
        IS_TEST.put(type.name.replace('/', '.'), isTest);
        for (MethodNode method : type.methods) {
            Set<String> read = new HashSet<>();
            Set<String> written = new HashSet<>();
            for (AbstractInsnNode instruction : method.instructions) {
                if (instruction instanceof FieldInsnNode) {
                    String name = ((FieldInsnNode) instruction).name;
                    int next = instruction.getNext().getOpcode();
                    (instruction.getOpcode() == GETFIELD || instruction.getOpcode() == GETSTATIC ? read : written).add(name);
                    if (next >= IRETURN && next <= ARETURN) {
                        RETURNED.add(name);
                    }
                }
            }
            // A method that updates a field is no query of it.
            read.removeAll(written);
            if (isTest || !method.desc.endsWith(")V")) {
                QUERIED.addAll(read);
            }
        }
    }

    static boolean isOwn(Class<?> type) {
        return IS_TEST.containsKey(type.getName());
    }

    /** Whether a test can read it, or get it from a getter. */
    static boolean isPlain(Field field) {
        boolean isProduction = Boolean.FALSE.equals(IS_TEST.get(field.getDeclaringClass().getName()));
        return !isProduction || Modifier.isPublic(field.getModifiers()) || RETURNED.contains(field.getName());
    }

    /** Inherited ones too. A static with no getter is as a rule a cache. */
    static List<Field> of(Class<?> type, boolean statics) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null && owner.getClassLoader() != null; owner = owner.getSuperclass()) {
            for (Field field : DECLARED.get(owner)) {
                boolean isShown = isPlain(field) || !statics && QUERIED.contains(field.getName());
                if (isShown && Modifier.isStatic(field.getModifiers()) == statics) {
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    /** Of a library's class, only those that are public or have a getter. */
    private static List<Field> readable(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        try {
            Set<String> getters = new HashSet<>();
            for (Method method : isOwn(type) ? new Method[0] : type.getDeclaredMethods()) {
                if (method.getParameterCount() == 0 && Modifier.isPublic(method.getModifiers())) {
                    getters.add(method.getName().toLowerCase(Locale.ROOT));
                }
            }
            for (Field field : type.getDeclaredFields()) {
                String name = field.getName().toLowerCase(Locale.ROOT);
                boolean hasGetter = getters.contains(name) || getters.contains("get" + name) || getters.contains("is" + name);
                if (isOwn(type) || !field.isSynthetic() && (hasGetter || Modifier.isPublic(field.getModifiers()))) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        } catch (RuntimeException | LinkageError closed) {
            return fields;
        }
        fields.sort(Comparator.comparing(Field::getName));
        return fields;
    }
}
