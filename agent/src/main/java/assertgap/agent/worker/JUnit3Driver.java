package assertgap.agent.worker;

import static assertgap.agent.boundary.Getters.get;
import static assertgap.agent.worker.Driver.load;

import java.util.Set;

/** For a class path that has no later JUnit. */
final class JUnit3Driver implements Driver {
    @Override
    public boolean run(Class<?> type, Set<String> testIds) throws ReflectiveOperationException {
        Object result = load("junit.framework.TestResult").getConstructor().newInstance();
        for (String id : testIds) {
            Class<?> suite = load("junit.framework.TestSuite");
            get(suite.getMethod("createTest", Class.class, String.class).invoke(null, type, Driver.methodOf(id)), "run", result);
        }
        return (Boolean) get(result, "wasSuccessful");
    }
}
