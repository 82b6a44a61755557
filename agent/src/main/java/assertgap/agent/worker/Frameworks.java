package assertgap.agent.worker;

import assertgap.agent.boundary.Getters;
import java.lang.annotation.Annotation;
import java.util.List;

/** Picks the driver that runs a class as the build did. */
final class Frameworks {
    private final List<String> used;
    private Driver usual;

    /** {@code used} may name "platform" and "testng". */
    Frameworks(List<String> used) {
        this.used = used;
    }

    Driver driverOf(Class<?> type) throws ReflectiveOperationException {
        if (used.contains("testng") && TestNgDriver.takes(type)) {
            return new TestNgDriver();
        }
        if (usual == null) {
            boolean hasJUnit4 = ClassLoader.getSystemResource("org/junit/runner/JUnitCore.class") != null;
            usual = used.contains("platform") ? new PlatformDriver() : hasJUnit4 ? new JUnit4Driver() : new JUnit3Driver();
        }
        return usual;
    }

    /** Whether the class can fail as a whole though each of its tests passes: Mockito's runner does, for an unused stub. */
    static boolean isJudgedWhole(Class<?> type) {
        for (Annotation annotation : type.getAnnotations()) {
            if (annotation.annotationType().getName().equals("org.junit.runner.RunWith")) {
                String runner = ((Class<?>) Getters.get(annotation, "value")).getName();
                return runner.startsWith("org.mockito.") && !runner.endsWith("Silent");
            }
        }
        return false;
    }
}
