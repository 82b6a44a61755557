package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Walk;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Line;
import assertgap.agent.program.Role;

/** The hooks where a method returns, throws or catches. */
public final class Exits {
    private Exits() {}

    public static void leave(Frame frame) {
        frame.thread.top = frame.parent;
        if (frame.method.isTest && frame.run.body == frame) {
            frame.run.body = null;
        }
        if (frame.parent.parent == null) {
            // An idle thread must keep no shadow, nor all those that it leads to.
            frame.thread.lastShadow = null;
        }
        frame.self = null;
        frame.selfShadow = null;
    }

    /** {@code value} is zero just when the returned primitive is. */
    public static void leave(int value, Frame frame, int label) {
        frame.saw(value == 0 ? Line.Case.RETURNED_ZERO : Line.Case.RETURNED_OTHER);
        deliver(frame, null, label);
    }

    public static void leave(Object value, Frame frame, int label) {
        frame.saw(value == null ? Line.Case.RETURNED_ZERO : Line.Case.RETURNED_OTHER);
        if (frame.run.coverageOnly) {
            leave(frame);
            return;
        }
        boolean endsStep = frame.step != null && frame.step != frame.parent.step;
        Shadow shadow = endsStep || frame.entry != Frame.Entry.DIRECT ? frame.findShadow(value) : null;
        if (endsStep && shadow != null) {
            boolean responds = frame.entry == Frame.Entry.CALLBACK && frame.parent.call.site.has(Role.REQUESTS);
            Writes.giveOut(shadow, frame.step, responds ? "response" : "caller");
        }
        deliver(frame, shadow, label);
    }

    public static void throwing(Object exception, Frame frame, int label) {
        Shadow shadow = frame.shadow(exception);
        if (shadow != null) {
            shadow.base = label;
        }
    }

    /** Returns the label of what the handler governs. */
    public static int caught(Object exception, Frame frame, boolean expected) {
        frame.thread.top = frame;
        int label = causeOf(exception, frame);
        if (expected) {
            expect(frame.run, label);
            frame.asserts();
        }
        return Labels.steer(Labels.union(label, frame.control));
    }

    /** The exception leaves the method. */
    public static void escape(Object exception, Frame frame) {
        int label = causeOf(exception, frame);
        Call caller = frame.parent.call;
        if (frame.entry == Frame.Entry.CALLBACK) {
            caller.results = Labels.union(caller.results, label);
            caller.thrown = frame.findShadow(exception);
        } else if (frame.entry == Frame.Entry.ROOT && frame.thread.helps(frame.run)) {
            frame.run.background = Labels.union(frame.run.background, label);
        }
        // If the test passes all the same, its framework was told to expect this.
        if (frame.run.body == frame) {
            expect(frame.run, label);
            frame.asserts();
        }
        leave(frame);
    }

    static void expect(TestRun run, int label) {
        run.consume(Sink.ORACLE, label);
        run.consume(Sink.EXPECTED, label);
    }

    private static int causeOf(Object exception, Frame frame) {
        Shadow shadow = frame.shadow(exception);
        int label = shadow == null ? Labels.EMPTY : shadow.base;
        Call call = frame.call;
        frame.saw(Line.Case.THREW);
        if (call.site != null) {
            label = Labels.union(label, frame.line.original().label, call.entered ? call.here : LibraryCalls.threw(call));
            call.end();
        } else if (label == Labels.EMPTY) {
            // The JVM threw it, over the last pointer, index or divisor.
            label = Labels.union(frame.control, frame.line.label, frame.lastNeeded);
        }
        if (shadow != null) {
            shadow.base = label;
        }
        return label;
    }

    private static void deliver(Frame frame, Shadow value, int label) {
        Call caller = frame.parent.call;
        if (frame.entry == Frame.Entry.DIRECT || frame.run.coverageOnly) {
            caller.results = label;
        } else if (frame.entry == Frame.Entry.CALLBACK) {
            caller.results = Labels.union(caller.results, toLibrary(frame, caller, value, label));
        } else if (frame.thread.helps(frame.run)) {
            int inside = value == null ? Labels.EMPTY : Walk.everything(value);
            frame.run.background = Labels.union(frame.run.background, label, inside);
        } else {
            toFramework(frame, value, label);
        }
        leave(frame);
    }

    private static void toFramework(Frame frame, Shadow value, int label) {
        if (!frame.method.isTest) {
            // As Spring does with a bean, it may do anything with the result.
            frame.run.consume(Sink.ESCAPED, Labels.union(label, value == null ? Labels.EMPTY : LibraryCalls.escape(value)));
        }
        if (frame.run.id == null) {
            frame.thread.provide(Labels.union(label, value == null ? Labels.EMPTY : value.contents()));
        } else if (frame.run.body == frame) {
            // A property fails by what it returns.
            frame.run.consume(Sink.ORACLE, label);
        }
    }

    private static int toLibrary(Frame frame, Call caller, Shadow value, int label) {
        if (caller.site.has(Role.REQUESTS)) {
            return frame.run.response.add(frame.method, value, label);
        } else if (value == null) {
            return label;
        }
        Properties.returnedTo(caller, value);
        boolean unknown = caller.isOpaque() && !MockDetector.isMock(caller.frame.findShadow(caller.receiver), caller.receiver);
        return Labels.union(label, unknown ? LibraryCalls.escape(value) : value.contents());
    }
}
