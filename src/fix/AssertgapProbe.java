/** Lets a draft of a test reach assertgap.agent.probe.Probe, which is not on the compiler's class path. */
@SuppressWarnings("all")
final class AssertgapProbe {
    private static final String RECORDS = "RECORDS_FILE";

    private final java.util.List<Object[]> variables = new java.util.ArrayList<Object[]>();

    void add(String source, String role, Object value, boolean primitive, Class<?> type, boolean predatesOutput) {
        variables.add(new Object[] {source, role, value, primitive, type, predatesOutput});
    }

    void look(String label, String member, String... observers) {
        call("look", RECORDS, label, AssertgapProbe.class, variables, member, observers);
    }

    static void note(String label, boolean held) {
        call("note", RECORDS, label, held);
    }

    static boolean primitive(double value) {
        return true;
    }

    static boolean primitive(boolean value) {
        return true;
    }

    static boolean primitive(Object value) {
        return false;
    }

    /** The compiler gives the empty array the static type of the value. */
    @SafeVarargs
    static <T> Class<?> type(T value, T... none) {
        return none.getClass().getComponentType();
    }

    private static void call(String name, Object... arguments) {
        try {
            for (java.lang.reflect.Method method : Class.forName("assertgap.agent.probe.Probe").getMethods()) {
                if (method.getName().equals(name)) {
                    method.invoke(null, arguments);
                }
            }
        } catch (ReflectiveOperationException cause) {
            throw new IllegalStateException(cause);
        }
    }
}
