package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Program;
import java.lang.reflect.Array;

/** The hooks that read and assign elements of arrays. They run first, so the array may be null and the index wrong. */
public final class Elements {
    /** A longer array has one label for all of its elements. */
    private static final int MAX_TRACKED = 1 << 14;

    private Elements() {}

    /** {@code address} is the label of the array and the index. Returns that of the element. */
    public static int load(Object array, int index, Frame frame, int address) {
        if (frame.run.coverageOnly) {
            return Labels.EMPTY;
        }
        frame.need(address);
        Shadow shadow = frame.findShadow(array);
        if (shadow == null) {
            return address;
        }
        int[] labels = shadow.elements;
        int element = labels != null && index >= 0 && index < labels.length ? labels[index] : Labels.EMPTY;
        return Labels.union(element, shadow.base, element == Labels.EMPTY ? address : Labels.steer(address));
    }

    /** {@code value} is that of a whole number; any other primitive is taken to differ from the old one. */
    public static void store(Object array, int index, long value, Frame frame, int accessId, int label, int address) {
        if (isValid(array, index, frame, address)) {
            assign(frame.shadow(array), array, index, holds(array, index, value), false, frame, accessId, label, address);
        }
    }

    public static void store(Object array, int index, Object value, Frame frame, int accessId, int label, int address) {
        if (isValid(array, index, frame, address)) {
            Shadow shadow = frame.shadow(array);
            Object old = ((Object[]) array)[index];
            assign(shadow, array, index, Fields.same(old, value), value == null, frame, accessId, label, address);
            if (shadow != null && value == null) {
                shadow.release(frame.findShadow(old));
            }
            Shadow element = shadow == null ? null : frame.shadow(value);
            if (element != null) {
                shadow.adopt(element);
            }
        }
    }

    private static boolean isValid(Object array, int index, Frame frame, int address) {
        frame.need(address);
        return !frame.run.coverageOnly && array != null && index >= 0 && index < Array.getLength(array);
    }

    private static boolean holds(Object array, int index, long value) {
        if (array instanceof int[]) {
            return ((int[]) array)[index] == value;
        } else if (array instanceof char[]) {
            return ((char[]) array)[index] == value;
        } else if (array instanceof byte[]) {
            return ((byte[]) array)[index] == value;
        } else if (array instanceof boolean[]) {
            return ((boolean[]) array)[index] == (value != 0);
        }
        return array instanceof long[] && ((long[]) array)[index] == value;
    }

    private static void assign(Shadow shadow, Object array, int index, boolean same, boolean frees, Frame frame, int accessId, int value,
            int address) {
        if (shadow == null) {
            return;
        }
        int write = same ? Labels.EMPTY : Writes.changed(frame, Program.ACCESSES.get(accessId).sites, shadow, value, frees);
        int label = Labels.union(value, Labels.steer(address), write);
        int length = Array.getLength(array);
        if (length > MAX_TRACKED) {
            shadow.base = Labels.union(shadow.base, label);
        } else {
            int[] labels = shadow.elements(length);
            labels[index] = same ? Labels.union(labels[index], label) : label;
        }
        shadow.content = Labels.union(shadow.content, label);
        if (shadow.escaped) {
            frame.run.consume(Sink.ESCAPED, label);
        }
    }
}
