package assertgap.agent.heap;

import assertgap.agent.label.Labels;
import assertgap.agent.label.Slice;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Visits each shadow that some others lead to, once. It never touches the objects themselves. */
public final class Walk {
    private final boolean throughFields;
    private final Consumer<Shadow> visitor;
    private final Set<Shadow> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Shadow> pending = new ArrayDeque<>();

    public Walk(boolean throughFields, Consumer<Shadow> visitor) {
        this.throughFields = throughFields;
        this.visitor = visitor;
    }

    /** The label of all that is in a container or a library's object, and in those inside it. */
    public static int nested(Shadow root) {
        Shadow backing = root.backing;
        if (!root.hasParts() && !root.hasProperties && (backing == null || backing.backing == null && !backing.hasProperties)) {
            return root.contents();
        }
        int[] label = {Labels.EMPTY};
        new Walk(false, shadow -> label[0] = Labels.union(label[0], shadow.hasProperties ? own(shadow) : shadow.content)).from(root);
        return label[0];
    }

    /** The label of all that reflection could read, starting at the root. */
    public static int everything(Shadow root) {
        int[] label = {Labels.EMPTY};
        new Walk(true, shadow -> label[0] = Labels.union(label[0], own(shadow))).from(root);
        return label[0];
    }

    /** The label of an object's own fields and content. */
    public static int own(Shadow shadow) {
        int label = Labels.union(shadow.content, shadow.base);
        for (Slot slot = shadow.slots; slot != null; slot = slot.next) {
            label = Labels.union(label, slot.label);
        }
        return label;
    }

    /**
     * Marks all that the roots lead to as escaped, but not the holders of static fields. Returns all that could be
     * read there. It makes no label, since there may be no room for one.
     */
    public static long[] escapeAll(List<Shadow> roots) {
        BitSet labels = new BitSet();
        Walk walk = new Walk(true, shadow -> {
            shadow.escaped |= shadow.type != null;
            shadow.markLabels(labels);
        });
        roots.forEach(walk::from);
        Slice read = new Slice();
        labels.stream().forEach(read::add);
        return read.atoms();
    }

    public static void eachSlot(Shadow shadow, Consumer<Slot> visitor) {
        for (Slot slot = shadow.slots; slot != null; slot = slot.next) {
            visitor.accept(slot);
        }
    }

    public void from(Shadow root) {
        add(root);
        for (Shadow shadow = pending.poll(); shadow != null; shadow = pending.poll()) {
            visitor.accept(shadow);
            eachNeighbour(shadow, throughFields, this::add);
        }
    }

    static void eachNeighbour(Shadow shadow, boolean throughFields, Consumer<Shadow> visitor) {
        visit(shadow.backing, visitor);
        for (Shadow part : shadow.parts) {
            visit(part, visitor);
        }
        for (Slot slot = throughFields || shadow.hasProperties ? shadow.slots : null; slot != null; slot = slot.next) {
            visit(slot.child, visitor);
        }
    }

    private static void visit(Shadow shadow, Consumer<Shadow> visitor) {
        if (shadow != null) {
            visitor.accept(shadow);
        }
    }

    private void add(Shadow shadow) {
        if (seen.add(shadow)) {
            pending.add(shadow);
        }
    }
}
