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

    /** A statement that puts more keys than this fills a table, and no record. */
    private static final int MAX_KEYS = 8;

    private Writes() {}

    /** A field got a new value. */
    static int assigned(Frame frame, FieldAccess access, Slot slot, Object value, int label) {
        Write last = slot.write;
        if (last != null && isBodyRunning(frame)) {
            last.overwritten = true;
        }
        Site own = assignment(frame, access, slot);
        Site caller = callerOfSetter(frame, slot);
        Site site = caller == null ? own : caller;
        // Without the setter's own statement, the caller's would do nothing either.
        int inSetter = caller == null || own == null ? Labels.EMPTY : own.label;
        if (inSetter != Labels.EMPTY) {
            frame.run.hit(own.point);
        }
        Write write = site == null ? null : record(frame, site, slot.object, false);
        slot.write = write;
        if (write == null) {
            return site == null ? Labels.EMPTY : Labels.union(site.label, inSetter);
        }
        write.slot = slot;
        write.value = label;
        write.text = value instanceof String ? (String) value : null;
        return Labels.union(write.label, inSetter);
    }

    /** A setter of a library's object was given a value with this label, and this shadow if it has one. */
    static int property(Frame frame, SiteCache sites, Shadow object, String name, int value, Shadow link) {
        Line line = frame.method.isTest ? null : frame.statement();
        if (line == null) {
            return Labels.EMPTY;
        }
        Site site = sites.get(line, Site.Kind.PROPERTY, object.type.getName() + '#' + name);
        for (Write earlier = object.lastWrite; earlier != null; earlier = earlier.previous) {
            earlier.overwritten |= earlier.site.member.equals(site.member);
        }
        Write write = record(frame, site, object, false);
        if (write == null) {
            return site.label;
        }
        write.value = value;
        write.link = link;
        return write.label;
    }

    /** An entry went into a map that no field holds. A key that production code chose makes it a property. */
    static int put(Call call, Shadow map) {
        SiteCache sites = call.site.sites;
        boolean isNamed = call.arguments[0] instanceof String && !Labels.holdsByValue(call.labels[0], Atoms.INPUT);
        if (isNamed && sites.nth(MAX_KEYS) == null) {
            int value = call.arguments[1] == null ? Labels.EMPTY : call.labels[1];
            return property(call.frame, sites, map, (String) call.arguments[0], value, null);
        }
        Line line = call.frame.method.isTest ? null : call.frame.statement();
        return line == null ? Labels.EMPTY : sites.get(line, Site.Kind.PROPERTY, "java.util.Map#").label;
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

    /** Null unless production code has called a plain setter, of its own or of a generated class. */
    private static Site callerOfSetter(Frame frame, Slot slot) {
        boolean isCalled = frame.method.isPlainSetter && frame.entry == Frame.Entry.DIRECT && !frame.method.isConstructor;
        Line line = isCalled && !frame.method.isTest && !frame.parent.method.isTest ? frame.parent.statement() : null;
        if (line == null) {
            return null;
        }
        SiteCache sites = frame.parent.call.site.sites;
        return slot.field.isState
                ? sites.get(line, Site.Kind.ASSIGNMENT, slot.field.name)
                : sites.get(line, Site.Kind.PROPERTY, frame.method.owner.name.replace('/', '.') + '#' + slot.field.simpleName());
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
