package assertgap.agent.boundary;

import assertgap.agent.boundary.Boundaries.Outcome;

/** Called from JUnit 3's TestResult, with its Tests. */
public final class JUnit3Hooks {
    private JUnit3Hooks() {}

    public static void started(Object test) {
        for (Class<?> type = test.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("junit.framework.TestCase")) {
                Invocation.start(new Key(test), test.getClass().getName() + "#" + name(test));
            }
        }
    }

    public static void failed(Object test) {
        Invocation.mark(new Key(test), Outcome.FAILED);
    }

    public static void finished(Object test) {
        Invocation.finish(new Key(test), Outcome.PASSED);
    }

    /** Suites often override getName() to add their class or parameters to the method's name. */
    private static String name(Object test) {
        String name = String.valueOf(Getters.get(test, "getName"));
        for (String word : name.split("[^\\p{javaJavaIdentifierPart}]+")) {
            if (word.startsWith("test")) {
                return name.startsWith(word) || name.endsWith(word) ? word : name;
            }
        }
        return name;
    }

    /** Compares by identity, since a test class may override equals. */
    private static final class Key {
        private final Object test;

        Key(Object test) {
            this.test = test;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key && ((Key) other).test == test;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(test);
        }
    }
}
