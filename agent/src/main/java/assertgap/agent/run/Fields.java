package assertgap.agent.run;

import assertgap.agent.heap.Heap;
import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Slot;
import assertgap.agent.label.Labels;
import assertgap.agent.program.FieldAccess;
import assertgap.agent.program.Line;
import assertgap.agent.program.Program;
import assertgap.agent.program.Role;
import java.util.ArrayList;
import java.util.List;

/** The hooks that read and assign fields. The object is null for a static field. */
public final class Fields {
    private Fields() {}

    /** Returns the label of the value. */
    public static int load(Object object, Frame frame, int accessId, int pointer) {
        if (frame.run.coverageOnly) {
            return Labels.EMPTY;
        }
        FieldAccess access = Program.ACCESSES.get(accessId);
        Shadow shadow = access.isStatic ? Heap.ofStatic(access.field()) : frame.findShadow(object);
        if (object != frame.self || object == null) {
            frame.need(pointer);
        }
        if (shadow == null) {
            return pointer;
        }
        Slot slot = shadow.find(access.field());
        int known = access.inLibrary() ? Labels.union(shadow.base, shadow.content) : shadow.base;
        // With no assignment on record, the value came with the object.
        return slot == null || slot.label == Labels.EMPTY
                ? Labels.union(known, pointer)
                : Labels.union(slot.label, known, Labels.steer(pointer));
    }

    /** Follows {@link #load} where the value may be a container, or test code reads it. */
    public static void loaded(Object object, Object value, Frame frame, int accessId) {
        if (frame.method.isTest) {
            holdInField(object, value, frame, Program.ACCESSES.get(accessId));
        } else if (!frame.run.coverageOnly && Nature.of(value).isContainer()) {
            Slot slot = slot(object, frame, Program.ACCESSES.get(accessId));
            if (slot != null) {
                Shadow child = slot.child;
                Shadow held = child != null && child.get() == value ? child : frame.shadow(value);
                if (held != child && held != null) {
                    // Whoever stored it unseen may have kept it, or a view of it.
                    held.escaped |= Plain.hasRun;
                }
                slot.holds(held);
            }
        }
    }

    /** {@code difference} is zero when a primitive is stored over itself. */
    public static void store(Object object, int difference, Frame frame, int accessId, int label, int governor) {
        assign(object, null, difference == 0, frame, Program.ACCESSES.get(accessId), label, governor);
    }

    public static void store(Object object, Object old, Object value, Frame frame, int accessId, int label, int governor) {
        assign(object, value, same(old, value), frame, Program.ACCESSES.get(accessId), label, governor);
    }

    /** An assignment to an object that cannot be passed to a method yet. */
    public static void storeEarly(Object value, Frame frame, int accessId, int label) {
        if (frame.early == null) {
            frame.early = new ArrayList<>();
        }
        frame.early.add(new Early(value, Program.ACCESSES.get(accessId), label));
    }

    static void catchUp(Frame frame) {
        List<Early> early = frame.early;
        frame.early = null;
        for (int i = 0; early != null && i < early.size(); i++) {
            Early store = early.get(i);
            assign(frame.self, store.value, false, frame, store.access, store.label, Labels.EMPTY);
        }
    }

    static boolean same(Object old, Object value) {
        return old == value
                || old != null && value != null && old.getClass() == value.getClass() && isPlainValue(old) && old.equals(value);
    }

    /** Comparing it runs no project code, and opens no connection. */
    private static boolean isPlainValue(Object value) {
        return value instanceof String || value instanceof Character || value instanceof Boolean
                || value instanceof Number && Nature.of(value) == Nature.VALUE;
    }

    private static void assign(Object object, Object value, boolean same, Frame frame, FieldAccess access, int label, int governor) {
        Slot slot = frame.run.coverageOnly ? null : slot(object, frame, access);
        if (slot == null) {
            return;
        }
        Line line = frame.line;
        if (same) {
            // Either this store or the last could be deleted; only the new value has to be right.
            int redundant = Labels.weaken(Labels.union(governor, slot.label));
            slot.label = Labels.union(Labels.union(label, line.label), redundant, Writes.restated(frame, access, slot, label));
        } else {
            int stored = Labels.union(label, line.label);
            slot.label = Labels.union(stored, governor, Writes.assigned(frame, access, slot, value, stored));
        }
        slot.holds(frame.shadow(value));
        if (frame.method.isTest) {
            holdInField(object, value, frame, access);
        }
        if (slot.object.escaped || access.inLibrary() || isBinding(frame)) {
            frame.run.consume(Sink.ESCAPED, slot.label);
        }
    }

    /** The fields of a test are its variables too, but not those of its fakes and other helpers. */
    private static void holdInField(Object object, Object value, Frame frame, FieldAccess access) {
        Class<?> testClass = frame.run.testClass;
        boolean isOwn = access.isStatic || testClass == null || object.getClass() == testClass || testClass.getEnclosingClass() == object.getClass();
        Shadow shadow = isOwn && !access.field().isState && !frame.run.coverageOnly ? frame.shadow(value) : null;
        if (shadow != null && shadow.variable == null && !access.field().name.contains("this$")) {
            shadow.variable = access.field().simpleName();
        }
    }

    /** A web framework fills an object from a request, and may then validate its fields by reflection. */
    private static boolean isBinding(Frame frame) {
        return frame.entry == Frame.Entry.CALLBACK && frame.method.name.startsWith("set") && frame.parent.call.site.has(Role.REQUESTS);
    }

    private static Slot slot(Object object, Frame frame, FieldAccess access) {
        Shadow shadow = access.isStatic ? Heap.ofStatic(access.field()) : frame.shadow(object);
        return shadow == null ? null : shadow.slot(access.field());
    }

    static final class Early {
        final Object value;
        final FieldAccess access;
        final int label;

        Early(Object value, FieldAccess access, int label) {
            this.value = value;
            this.access = access;
            this.label = label;
        }
    }
}
