package assertgap.agent.run;

import assertgap.agent.heap.KeyedLabels;
import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Walk;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Role;
import java.util.Collection;
import java.util.List;

/** The call that a frame is making. Only when it ends is it known whether instrumented code took it. */
public final class Call {
    /** Takes the arguments of the calls that are not followed. */
    static final Call IGNORED = new Call(null);
    private static final int UNKNOWN = -1;

    final Frame frame;
    /** Null between calls. */
    CallSite site;
    Object receiver;
    int receiverLabel;
    /** The line of the call, and what governs it. */
    int here;
    int count;
    /** Null for a primitive. */
    Object[] arguments = new Object[4];
    int[] labels = new int[4];
    /** The size of the receiver before the call, where {@link Containers} needs it. */
    int sizeBefore;

    /** An instrumented method took the call directly. */
    boolean entered;
    /** What that method returned, or else what all callbacks did. */
    int results;
    /** The library called instrumented code back. */
    boolean calledBack;
    /** The objects of libraries that callbacks have returned, or null. */
    List<Shadow> collected;
    /** The library called test code back. */
    boolean ranTestCode;
    /** The last exception that a callback threw into the library. */
    Shadow thrown;
    private int given;

    Call(Frame frame) {
        this.frame = frame;
    }

    /** A hook: the next argument is a reference. */
    public Call pass(Object argument, int label) {
        if (this != IGNORED) {
            arguments[count] = argument;
            labels[count++] = label;
            signal(label);
        }
        return this;
    }

    /** A hook: the next argument is a primitive. */
    public Call pass(int label) {
        if (this != IGNORED) {
            labels[count++] = label;
        }
        return this;
    }

    void begin(CallSite newSite, Object newReceiver, int newReceiverLabel, int newHere) {
        if (newSite.parameters > labels.length) {
            arguments = new Object[newSite.parameters];
            labels = new int[newSite.parameters];
        }
        site = newSite;
        receiver = newReceiver;
        receiverLabel = newReceiverLabel;
        here = newHere;
        count = 0;
        entered = false;
        results = Labels.EMPTY;
        calledBack = false;
        collected = null;
        ranTestCode = false;
        given = UNKNOWN;
        signal(here);
    }

    private void signal(int label) {
        if (site.signals) {
            frame.run.background = Labels.union(frame.run.background, label);
        }
    }

    /** Keeps no object alive. */
    void end() {
        site = null;
        receiver = null;
        thrown = null;
        collected = null;
        for (int i = 0; i < count; i++) {
            arguments[i] = null;
        }
    }

    /** All that a library has to work with: the operands, what is in them, and what callbacks have returned so far. */
    int inputs() {
        if (given == UNKNOWN) {
            boolean onlyHandsOut = calledBack && site.name.equals("forEach") && receiver instanceof Collection;
            boolean nested = site.has(Role.NESTED) || !site.has(Role.TOTAL) && !site.has(Role.DEMANDS) && !onlyHandsOut
                    || Properties.mayBeCompared(this);
            Shadow map = isKeyed() ? frame.findShadow(receiver) : null;
            int inside = map != null && map.entries != null ? map.entries.get(arguments[0]) : contents(receiver, nested);
            given = Labels.union(here, receiverLabel, inside);
            for (int i = 0; i < count; i++) {
                given = Labels.union(given, labels[i], contents(arguments[i], nested));
            }
        }
        return Labels.union(given, results);
    }

    boolean isKeyed() {
        return count > 0 && receiver != null && site.has(Role.KEYED) && KeyedLabels.applies(receiver, arguments[0]);
    }

    /** Whether every operand is a number, a string or the like. */
    boolean hasOnlyValues() {
        boolean only = Nature.of(receiver) == Nature.VALUE;
        for (int i = 0; only && i < count; i++) {
            only = Nature.of(arguments[i]) == Nature.VALUE;
        }
        return only && count > 0;
    }

    /** The inputs, less the receiver. */
    int operands() {
        int label = Labels.union(here, results);
        boolean nested = Properties.mayBeCompared(this);
        for (int i = 0; i < count; i++) {
            label = Labels.union(label, labels[i], contents(arguments[i], nested));
        }
        return label;
    }

    /** Whether the callee is a library of which nothing is known. */
    boolean isOpaque() {
        if (site.hasAnyRole()) {
            // A framework's own map or list, such as a web model, may do anything with what is put into it.
            return site.has(Role.WRITES) && Nature.of(receiver) == Nature.FOREIGN;
        }
        switch (Nature.of(receiver)) {
            case FOREIGN:
                return true;
            case PROJECT:
                return !Nature.extendsOnlyJdk(receiver.getClass());
            default:
                return receiver == null && !site.isInJdk;
        }
    }

    int contents(Object operand, boolean nested) {
        Shadow shadow = frame.findShadow(operand);
        return shadow == null ? Labels.EMPTY : nested ? Walk.nested(shadow) : shadow.contents();
    }
}
