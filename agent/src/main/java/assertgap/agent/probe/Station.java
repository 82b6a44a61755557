package assertgap.agent.probe;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** What a class file says of the code at a {@link Place}. */
final class Station {
    final Place place;
    /** Those whose values the hook passes, in that order: the latest first. */
    final List<LocalVariableNode> variables = new ArrayList<>();
    /** The method's instructions up to here that push a constant or a static field, with their lines. */
    final List<Map.Entry<AbstractInsnNode, Integer>> constants = new ArrayList<>();
    /** For each of the place's results, its call, or null if that was not found. */
    final MethodInsnNode[] calls;
    /** What the method declares that it throws. */
    final List<String> exceptions;
    /** How many slots `this` and the parameters take. */
    final int parameterSlots;

    Station(Place place, List<String> exceptions, int parameterSlots) {
        this.place = place;
        this.calls = new MethodInsnNode[place.results.length];
        this.exceptions = exceptions;
        this.parameterSlots = parameterSlots;
    }
}
