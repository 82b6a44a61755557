package assertgap.agent.worker;

import java.util.Set;

/** Has a framework run tests. The agent is compiled against none, so each driver works by reflection. */
interface Driver {
    /** Runs the tests of one class whose ids are given. False if anything failed, be it only a fixture of the class. */
    boolean run(Class<?> type, Set<String> testIds) throws ReflectiveOperationException;

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, true, ClassLoader.getSystemClassLoader());
    }

    static String methodOf(String testId) {
        return testId.substring(testId.indexOf('#') + 1);
    }
}
