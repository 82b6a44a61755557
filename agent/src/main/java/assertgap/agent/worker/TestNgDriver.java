package assertgap.agent.worker;

import static assertgap.agent.boundary.Getters.get;
import static assertgap.agent.worker.Driver.load;

import assertgap.agent.boundary.Parameters;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Runs tests with TestNG, as a suite of one class. */
final class TestNgDriver implements Driver {
    /** A build may hold JUnit's tests as well. */
    static boolean takes(Class<?> type) {
        boolean isMarked = false;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            isMarked |= isMarked(owner);
        }
        for (Method method : type.getMethods()) {
            isMarked |= isMarked(method);
        }
        for (Method method : type.getDeclaredMethods()) {
            isMarked |= isMarked(method);
        }
        return isMarked;
    }

    @Override
    public boolean run(Class<?> type, Set<String> testIds) throws ReflectiveOperationException {
        List<Object> methods = new ArrayList<>();
        for (String id : testIds) {
            methods.add(load("org.testng.xml.XmlInclude").getConstructor(String.class).newInstance(Driver.methodOf(id)));
        }
        Object chosen = load("org.testng.xml.XmlClass").getConstructor(Class.class).newInstance(type);
        get(chosen, "setIncludedMethods", methods);
        Object suite = load("org.testng.xml.XmlSuite").getConstructor().newInstance();
        get(suite, "setParameters", Parameters.ofTheBuild());
        Object test = load("org.testng.xml.XmlTest").getConstructor(suite.getClass()).newInstance(suite);
        get(test, "setName", "assertgap");
        get(test, "setXmlClasses", new ArrayList<>(Collections.singletonList(chosen)));

        Object testNg = load("org.testng.TestNG").getConstructor(boolean.class).newInstance(false);
        get(testNg, "setVerbose", 0);
        get(testNg, "setXmlSuites", new ArrayList<>(Collections.singletonList(suite)));
        get(testNg, "run");
        return !(Boolean) get(testNg, "hasFailure");
    }

    private static boolean isMarked(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (annotation.annotationType().getName().equals("org.testng.annotations.Test")) {
                return true;
            }
        }
        return false;
    }
}
