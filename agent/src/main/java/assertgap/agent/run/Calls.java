package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Program;

/** The hooks around a call. */
public final class Calls {
    private Calls() {}

    /** The arguments follow, through {@link Call#pass}. */
    public static Call begin(Object receiver, Frame frame, int siteId, int receiverLabel, int here) {
        if (frame.run.coverageOnly) {
            return Call.IGNORED;
        }
        CallSite site = Program.CALLS.get(siteId);
        Call call = frame.call;
        call.begin(site, receiver, receiverLabel, here);
        if (receiver != frame.self) {
            frame.need(receiverLabel);
        }
        if (site.resizes) {
            call.sizeBefore = Containers.size(receiver);
        }
        return call;
    }

    /** Returns the label of the result, which is null for a primitive and the new object for a constructor. */
    public static int returned(Object result, Frame frame) {
        Call call = frame.call;
        frame.thread.top = frame;
        if (call.site == null) {
            return Labels.EMPTY;
        }
        int label = call.entered ? call.results : LibraryCalls.returned(call, result);
        call.end();
        if (!call.entered) {
            frame.run.spend(Effort.CALL);
        }
        return label;
    }

    /** A constructor's call of {@code super} or {@code this} has returned. */
    public static void constructed(Object self, Frame frame) {
        frame.self = self;
        frame.selfShadow = null;
        returned(self, frame);
        Shadow shadow = frame.run.coverageOnly ? null : frame.shadow(self);
        if (shadow != null) {
            shadow.birth = frame.step;
            Call caller = frame.parent.call;
            // An entity that a library loads is still the library's.
            shadow.escaped |= frame.entry == Frame.Entry.CALLBACK && caller.isOpaque();
        }
        Fields.catchUp(frame);
    }

    /** A lambda has captured something. */
    public static void captured(Frame frame, int label) {
        frame.run.handedOff = Labels.union(frame.run.handedOff, label);
    }
}
