package assertgap.agent.fault;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Which instructions get which faults. One fault may lie at several, where the compiler copied its code. */
public final class Plan {
    private final Map<String, Map<Integer, int[]>> byMethod = new HashMap<>();

    /** An instruction has at most two faults, told apart by {@code variant}. {@code method} is class, name and descriptor. */
    public void add(int fault, String path, String method, int instruction, int variant) {
        byMethod.putIfAbsent(path + method, new HashMap<>());
        Map<Integer, int[]> sites = byMethod.get(path + method);
        sites.putIfAbsent(instruction, new int[] {Switch.NONE, Switch.NONE});
        sites.get(instruction)[variant] = fault;
        if (fault >= Switch.armed.length) {
            Switch.armed = new boolean[2 * fault + 1];
        }
    }

    /** By the instruction's place among those of its method. */
    Map<Integer, int[]> faultsIn(String path, String className, String method, String descriptor) {
        return byMethod.getOrDefault(path + className.replace('/', '.') + "." + method + descriptor, Collections.emptyMap());
    }
}
