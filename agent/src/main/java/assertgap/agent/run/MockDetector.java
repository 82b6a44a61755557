package assertgap.agent.run;

import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/** Asks Mockito which objects are mocks, since an inline mock has the class of a real object. */
public final class MockDetector {
    private static final String MOCK_UTIL = "org/mockito/internal/util/MockUtil";

    private static final ClassValue<Boolean> IS_STRICT = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> testClass) {
            Set<Role> roles = EnumSet.noneOf(Role.class);
            try {
                collectRoles(testClass, roles);
            } catch (LinkageError | RuntimeException unreadable) {
                return true;
            }
            return roles.contains(Role.STRICT) && !roles.contains(Role.LENIENT);
        }
    };

    private static final ClassValue<Boolean> HAS_RUNNER = new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> testClass) {
            try {
                return Arrays.toString(testClass.getAnnotations()).contains("MockitoJUnitRunner");
            } catch (LinkageError | RuntimeException unreadable) {
                return false;
            }
        }
    };

    private static ClassLoader mockitoLoader;
    private static volatile Method isMock;

    private MockDetector() {}

    /** Mockito is not touched before the tests themselves have loaded it. */
    public static void classLoaded(String name, ClassLoader loader) {
        if (MOCK_UTIL.equals(name)) {
            mockitoLoader = loader;
            isMock = null;
        }
    }

    static boolean isActive() {
        return mockitoLoader != null;
    }

    static boolean isMock(Shadow shadow, Object object) {
        if (shadow == null || !isActive()) {
            return false;
        } else if (shadow.isMock == null) {
            // Mockito may call the object back.
            shadow.isMock = false;
            shadow.isMock = (shadow.nature == Nature.PROJECT || shadow.nature == Nature.FOREIGN) && ask(object);
        }
        return shadow.isMock;
    }

    /** Whether a runner, extension or rule of the class fails a test over an unused stub. */
    static boolean isStrict(Class<?> testClass) {
        return testClass != null && IS_STRICT.get(testClass);
    }

    static boolean hasRunner(Class<?> testClass) {
        return HAS_RUNNER.get(testClass);
    }

    private static boolean ask(Object object) {
        try {
            if (isMock == null) {
                isMock = Class.forName(MOCK_UTIL.replace('/', '.'), true, mockitoLoader).getMethod("isMock", Object.class);
            }
            return (Boolean) isMock.invoke(null, object);
        } catch (ReflectiveOperationException | LinkageError | RuntimeException unanswered) {
            // It is then an unknown library, which may check anything.
            return false;
        }
    }

    private static void collectRoles(Class<?> type, Set<Role> roles) {
        if (type == null || type == Object.class) {
            return;
        }
        for (Annotation annotation : type.getAnnotations()) {
            collectRoles(annotation, roles);
            for (Annotation meta : annotation.annotationType().getAnnotations()) {
                collectRoles(meta, roles);
            }
        }
        for (Field field : type.getDeclaredFields()) {
            roles.addAll(Library.rolesIn(field.getType().getName(), "class"));
        }
        collectRoles(type.getSuperclass(), roles);
        collectRoles(type.getEnclosingClass(), roles);
    }

    private static void collectRoles(Annotation annotation, Set<Role> roles) {
        for (String word : annotation.toString().split("[^\\w.$]+")) {
            roles.addAll(Library.rolesIn(word.replaceFirst("\\.class$", ""), "class"));
        }
    }
}
