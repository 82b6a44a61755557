package assertgap.agent.heap;

import assertgap.agent.label.Labels;
import assertgap.agent.program.FieldInfo;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** What the agent knows about one object. Races on it may lose a label, and never throw. */
public final class Shadow extends WeakReference<Object> {
    private static final int MAX_DEPTH = 6;
    private static final int MAX_PARTS = 256;
    private static final Shadow[] NO_PARTS = {};
    /** With its step, and its place in the table. */
    private static final int BYTES = 152;
    private static final int ARRAY_BYTES = 16;

    public final Nature nature;
    /** Null for the holder of a static field. */
    public final Class<?> type;
    final int hash;
    final int generation = Census.count;
    Shadow nextInBucket;

    /** Of all that an array or a library's code keeps in it. */
    public int content;
    /** Of what a library may have stored in any field or element; for an exception, of its throw. */
    public int base;
    /** Of each element of an array. */
    public int[] elements;
    /** Null unless it is a map that was changed by key. */
    public KeyedLabels entries;
    /** What it is a view of, or wraps. */
    public Shadow backing;

    /** The step that constructed it. */
    public Step birth;
    /** The last step that returned it, or gave it to a mock or a fake. */
    public Step outputOf;
    /** The mock's method that got it, or else the kind of its recipient. */
    public String recipient;
    /** The {@link Step#time} at which a test last passed it to production code. */
    public long passedAt;
    /** Its latest record in the running test. */
    public Write lastWrite;
    /** The test's local variable or field that holds it, if any; empty for the holder of a static field. */
    public String variable;
    /** Code that the agent cannot follow has it, and may read it at any time. */
    public boolean escaped;
    /** Instrumented code made this container or object of a library, or got it from a plain getter of such an object. */
    public boolean isOwn;
    /** It is a library's object, whose slots hold what went through its plain getters and setters. */
    public boolean hasProperties;
    /** A logger or a metric was given it. */
    public boolean isLogged;
    /** It stands for a file, a socket or the like. */
    public boolean external;
    /** Null until asked. */
    public Boolean isMock;

    /** Several threads use it without a lock, so one may read a change before the other has labelled it. */
    public volatile boolean isShared;

    /** The last thread to call it, if it is a concurrent container. */
    private int user;
    Slot slots;
    /** The mutable objects that were put into it. */
    Shadow[] parts = NO_PARTS;
    private int partCount;
    Shadow owner;
    /** Null where the owner is a container. */
    private Slot ownerSlot;

    Shadow(Object object, Nature nature, int hash, ReferenceQueue<Object> queue) {
        super(object, queue);
        this.nature = nature;
        this.type = object == null ? null : object.getClass();
        this.hash = hash;
        Budget.spend(BYTES);
    }

    /** The labels of an array's elements, which are made when first asked for. */
    public int[] elements(int length) {
        int[] labels = elements;
        if (labels == null) {
            Budget.spend(bytesOf(length));
            labels = new int[length];
            elements = labels;
        }
        return labels;
    }

    /** Notes a call of one of its methods, by a thread with this number. */
    public void usedBy(int thread) {
        if (user != thread && nature == Nature.JDK && type.getName().startsWith("java.util.concurrent.")) {
            isShared |= user != 0;
            user = thread;
        }
    }

    public Slot find(FieldInfo field) {
        Slot slot = slots;
        while (slot != null && slot.field != field) {
            slot = slot.next;
        }
        return slot;
    }

    public Slot slot(FieldInfo field) {
        Slot slot = find(field);
        return slot != null ? slot : addSlot(field);
    }

    private synchronized Slot addSlot(FieldInfo field) {
        Slot slot = find(field);
        if (slot == null) {
            slot = new Slot(this, field, slots);
            slots = slot;
            Budget.spend(Slot.BYTES);
        }
        return slot;
    }

    /** Its own content, and that of what backs it. */
    public int contents() {
        int label = content;
        Shadow inner = backing;
        for (int depth = 0; inner != null && depth < MAX_DEPTH; depth++, inner = inner.backing) {
            label = Labels.union(label, inner.content);
        }
        return label;
    }

    /** Adds to its content, and to that of what backs it. Returns whether any of them is external. */
    public boolean change(int label) {
        boolean anyExternal = false;
        Shadow inner = this;
        for (int depth = 0; inner != null && depth <= MAX_DEPTH; depth++, inner = inner.backing) {
            inner.content = Labels.union(inner.content, label);
            if (inner.nature == Nature.ARRAY) {
                inner.base = Labels.union(inner.base, label);
            } else if (inner.entries != null) {
                inner.entries.general = Labels.union(inner.entries.general, label);
            }
            anyExternal |= inner.external;
        }
        return anyExternal;
    }

    /** Changes one entry of a map. */
    public void change(Object key, int label) {
        if (entries == null) {
            entries = new KeyedLabels(content);
        }
        entries.add(key, label);
        content = Labels.union(content, label);
    }

    /** Takes on all that is known about the state of the object that it was copied from. */
    public void copy(Shadow original) {
        content = original.content;
        base = original.base;
        int[] labels = original.elements;
        if (labels != null) {
            System.arraycopy(labels, 0, elements(labels.length), 0, labels.length);
        }
        for (Slot from = original.slots; from != null; from = from.next) {
            Slot to = slot(from.field);
            to.label = from.label;
            to.child = from.child;
        }
        if (original.hasParts()) {
            include(original);
        }
    }

    public boolean hasParts() {
        return partCount > 0 || backing != null && backing.partCount > 0;
    }

    /** Notes that reading all of this object reads that one. */
    public synchronized void include(Shadow part) {
        if (part == this || partCount > 0 && parts[partCount - 1] == part) {
            return;
        } else if (partCount >= MAX_PARTS) {
            part.escaped = true;
            return;
        } else if (partCount == parts.length) {
            parts = Arrays.copyOf(parts, Math.max(2, 2 * partCount));
            Budget.spend(bytesOf(parts.length - partCount));
        }
        parts[partCount++] = part;
    }

    /** Notes that it may hold any of the objects that were put into that one. */
    public void includePartsOf(Shadow whole) {
        for (Shadow part : whole.parts) {
            if (part != null) {
                include(part);
            }
        }
    }

    /** Notes that this container holds that object. */
    public void adopt(Shadow element) {
        include(element);
        if (element.isFree()) {
            element.ownBy(this, null);
        }
    }

    /** Notes that this container may no longer hold that object. */
    public void release(Shadow element) {
        if (element != null && element.owner == this && element.ownerSlot == null) {
            element.ownBy(null, null);
        }
    }

    public void releaseAll() {
        for (Shadow part : parts) {
            release(part);
        }
    }

    /** The production field that holds this container, or one around or behind it. */
    public Slot holder() {
        return holder(MAX_DEPTH);
    }

    private Slot holder(int depth) {
        Shadow inner = backing;
        Shadow outer = owner;
        Slot slot = ownerSlot;
        Slot behind = inner != null && inner.nature.isContainer() && depth > 0 ? inner.holder(depth - 1) : null;
        if (behind != null || outer == null) {
            return behind;
        } else if (slot != null) {
            return slot.child == this && slot.field.isState ? slot : null;
        }
        return depth > 0 ? outer.holder(depth - 1) : null;
    }

    /** The names of the fields that lead here from an owner. Of the containers on the way, the first is {@code []}. */
    public List<String> pathFrom(Shadow root) {
        List<String> path = new ArrayList<>();
        nearest(shadow -> {
            Slot slot = shadow.ownerSlot;
            if (shadow != root && slot != null) {
                path.add(0, slot.field.name);
            } else if (shadow != root) {
                path.remove("[]");
                path.add(0, "[]");
            }
            return shadow == root;
        });
        return path;
    }

    /** The first to pass the test, of this object and those that still lead to it; or null. */
    public Shadow nearest(Predicate<Shadow> test) {
        Shadow shadow = this;
        for (int depth = 0; shadow != null && depth <= MAX_DEPTH; depth++) {
            if (test.test(shadow)) {
                return shadow;
            }
            shadow = shadow.hasOwner() ? shadow.owner : null;
        }
        return null;
    }

    /** A part that links back to its whole does not own that. */
    boolean isFree() {
        return !hasOwner() || hasProperties && owner.nearest(outer -> outer == this) != null;
    }

    private boolean hasOwner() {
        Slot slot = ownerSlot;
        return owner != null && (slot == null || slot.child == this);
    }

    void ownBy(Shadow newOwner, Slot slot) {
        owner = newOwner;
        ownerSlot = slot;
    }

    boolean isDead() {
        return type != null && get() == null;
    }

    synchronized void unlinkDead() {
        backing = backing == null || backing.isDead() ? null : backing;
        if (owner != null && owner.isDead()) {
            ownBy(null, null);
        }
        for (Slot slot = slots; slot != null; slot = slot.next) {
            slot.child = slot.child == null || slot.child.isDead() ? null : slot.child;
        }
        parts = Arrays.stream(parts, 0, partCount).filter(part -> !part.isDead()).toArray(Shadow[]::new);
        partCount = parts.length;
    }

    long bytes() {
        long bytes = BYTES + (partCount == 0 ? 0 : bytesOf(parts.length));
        for (Slot slot = slots; slot != null; slot = slot.next) {
            bytes += Slot.BYTES;
        }
        return bytes + (elements == null ? 0 : bytesOf(elements.length)) + (entries == null ? 0 : entries.bytes());
    }

    private static long bytesOf(int arrayLength) {
        return ARRAY_BYTES + (long) Integer.BYTES * arrayLength;
    }

    void markLabels(BitSet live) {
        live.set(content);
        live.set(base);
        if (entries != null) {
            entries.markLabels(live);
        }
        for (Slot slot = slots; slot != null; slot = slot.next) {
            live.set(slot.label);
        }
        int[] labels = elements;
        for (int i = 0; labels != null && i < labels.length; i++) {
            live.set(labels[i]);
        }
    }
}
