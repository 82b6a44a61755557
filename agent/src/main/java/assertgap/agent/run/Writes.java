package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Slot;
import assertgap.agent.heap.Step;
import assertgap.agent.heap.Write;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.FieldAccess;
import assertgap.agent.program.Line;
import assertgap.agent.program.Site;
import assertgap.agent.program.SiteCache;

/** Keeps a record of each write that production code makes in a test. Each method returns the label of the write. */
final class Writes {
    /** How far back among an object's records to look for one to reuse. */
    private static final int MAX_SEARCH = 24;

    private Writes() {}

    /** A field got a new value. */
    static int assigned(Frame frame, FieldAccess access, Slot slot, Object value, int label) {
        Write last = slot.write;
        if (last != null && isBodyRunning(frame)) {
            last.overwritten = true;
        }
        Site site = assignment(frame, access, slot);
        Write write = site == null ? null : record(frame, site, slot.object, false);
        slot.write = write;
        if (write == null) {
            return site == null ? Labels.EMPTY : site.label;
        }
        write.slot = slot;
        write.value = label;
        write.text = value instanceof String ? (String) value : null;
        return write.label;
    }

    /** A field got the value that it had. That is of interest only when the test passed it to a setter. */
    static int restated(Frame frame, FieldAccess access, Slot slot, int label) {
        Step step = frame.step;
        if (step == null || step.entry != frame.method || !step.inBody() || slot.object.birth == step
                || !Labels.holdsByValue(label, Atoms.INPUT)) {
            return Labels.EMPTY;
        }
        Site site = assignment(frame, access, slot);
        Write write = site == null ? null : record(frame, site, slot.object, true);
        if (write == null) {
            return Labels.EMPTY;
        }
        write.value = label;
        return write.label;
    }

    /** Something changed inside an array or a container, which a field may hold. */
    static int changed(Frame frame, SiteCache sites, Shadow container, int label, boolean frees) {
        Slot slot = container.holder();
        Site site = slot == null ? null : site(frame, sites, Site.Kind.CONTENTS, slot);
        if (site == null) {
            return Labels.EMPTY;
        }
        Write write = record(frame, site, slot.object, false);
        if (write == null) {
            return site.label;
        }
        write.slot = slot;
        write.container = container;
        write.frees = frees;
        write.value = label;
        return write.label;
    }

    /** A container was emptied: what was done to it before can no longer be seen. */
    static void cleared(Frame frame, Shadow container) {
        Slot slot = container.holder();
        Write write = slot != null && isBodyRunning(frame) ? slot.object.lastWrite : null;
        for (; write != null; write = write.previous) {
            write.overwritten |= write.container == container;
        }
    }

    /** A mock was called for its effect. */
    static int effect(Call call, Shadow mock) {
        Line line = call.frame.statement();
        if (line == null) {
            return Labels.EMPTY;
        }
        Site site = call.site.sites.get(line, Site.Kind.MOCK_CALL, call.site.member());
        Write write = record(call.frame, site, mock, false);
        return write == null ? site.label : write.label;
    }

    /** The arguments go to a mock or a fake. */
    static void giveOut(Call call, String recipient) {
        for (int i = 0; i < call.count; i++) {
            Shadow argument = call.frame.findShadow(call.arguments[i]);
            if (argument != null) {
                giveOut(argument, call.frame.step, recipient);
            }
        }
    }

    /** Only the step that built an object can give it out, and its first recipient counts. */
    static void giveOut(Shadow object, Step step, String recipient) {
        if (object.outputOf != step && (object.birth == null || object.birth == step)) {
            object.outputOf = step;
            object.recipient = recipient;
        }
    }

    private static boolean isBodyRunning(Frame frame) {
        return frame.run.body != null || frame.step != null && frame.step.inBody();
    }

    private static Site assignment(Frame frame, FieldAccess access, Slot slot) {
        return site(frame, access.sites, Site.Kind.ASSIGNMENT, slot);
    }

    private static Site site(Frame frame, SiteCache sites, Site.Kind kind, Slot slot) {
        Line line = slot.field.isState && !frame.method.isTest ? frame.statement() : null;
        return line == null ? null : sites.get(line, kind, slot.field.name);
    }

    /** Null outside a test, and once the site has had its share of records. */
    private static Write record(Frame frame, Site site, Shadow object, boolean unchanged) {
        TestRun run = frame.run;
        Step step = frame.step;
        if (!unchanged) {
            run.hit(site.point);
        }
        if (run.id == null || step == null) {
            return null;
        }
        Write write = reusable(site, object, unchanged, step);
        if (write == null && run.admitWrite(site, step.inBody())) {
            write = new Write(site, object, unchanged);
            write.step = step;
            object.lastWrite = write;
            run.add(write);
        }
        if (write != null) {
            write.step = step;
            write.overwritten = false;
        }
        return write;
    }

    private static Write reusable(Site site, Shadow object, boolean unchanged, Step step) {
        Write write = object.lastWrite;
        for (int searched = 0; write != null && searched < MAX_SEARCH; searched++, write = write.previous) {
            if (write.site == site && write.unchanged == unchanged && write.step.line == step.line && step.isInRunOf(write.step.time)) {
                return write;
            }
        }
        return null;
    }
}
