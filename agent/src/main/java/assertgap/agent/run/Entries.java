package assertgap.agent.run;

import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Step;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Line;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Program;
import assertgap.agent.program.SourceFile;

/** The hook at the start of a method: it finds who called, for which test, and from which line of that test. */
public final class Entries {
    private Entries() {}

    /** {@code self} is null in static methods and constructors. */
    public static Frame enter(Object self, int methodId) {
        ThreadState thread = ThreadState.current();
        Frame parent = thread.top;
        if (parent.child == null) {
            parent.child = new Frame(thread, parent);
        }
        Frame frame = parent.child;
        MethodInfo method = Program.METHODS.get(methodId);
        frame.method = method;
        frame.self = self;
        frame.selfShadow = self == parent.self ? parent.selfShadow : null;
        frame.line = Line.NONE;
        frame.early = null;
        frame.hasSlack = false;
        frame.call.site = null;
        frame.lastNeeded = Labels.EMPTY;
        frame.initialising = parent.initialising || method.isInitialiser;
        boolean constructsTest = method.isTest && method.isConstructor;
        frame.run = frame.initialising ? Runs.OUTSIDE : thread.runFor(parent.run, constructsTest);
        frame.isGuessed = parent.isGuessed;
        if (Runs.overlap && frame.run != parent.run && thread.helps(frame.run)) {
            frame.run = SharedThreads.assign(frame, frame.run);
            frame.isGuessed = true;
        }
        frame.step = frame.run == parent.run ? parent.step : null;
        if (frame.run != parent.run) {
            Plain.forgetThread();
        }
        frame.run.spend(Effort.CALL);
        if (method.point != Line.NO_POINT) {
            frame.run.hit(method.point);
        }
        if (frame.run.coverageOnly) {
            frame.entry = Frame.Entry.ROOT;
            frame.input = Labels.EMPTY;
            frame.control = Labels.EMPTY;
        } else if (method.isTest) {
            link(frame, parent.call);
            enterTestCode(frame);
        } else {
            link(frame, parent.call);
            enterProduction(frame);
        }
        thread.top = frame;
        return frame;
    }

    private static void link(Frame frame, Call call) {
        if (call.site == null || frame.method.isInitialiser) {
            frame.entry = Frame.Entry.ROOT;
            linkRoot(frame);
        } else if (!call.entered && isCallee(frame, call)) {
            frame.entry = Frame.Entry.DIRECT;
            frame.control = Labels.steer(Labels.union(call.here, call.receiverLabel));
            call.entered = true;
        } else {
            frame.entry = Frame.Entry.CALLBACK;
            call.calledBack = true;
            frame.input = call.inputs();
            frame.control = Labels.steer(frame.input);
            call.ranTestCode |= frame.method.isTest;
        }
    }

    private static boolean isCallee(Frame frame, Call call) {
        if (call.site.signature == frame.method.signature) {
            // A proxy passes the call on to its target.
            return call.receiver == frame.self || frame.self != null && Nature.of(call.receiver) == Nature.FOREIGN;
        }
        return frame.method.isLambda && frame.method.parameters >= call.count && Nature.of(call.receiver) == Nature.LAMBDA;
    }

    private static void linkRoot(Frame frame) {
        TestRun run = frame.run;
        boolean helps = frame.thread.helps(run);
        frame.input = helps ? Labels.union(Labels.INPUT, run.handedOff, run.background) : Labels.EMPTY;
        frame.control = Labels.steer(frame.input);
        if (frame.method.isTest && frame.method.parameters > 0) {
            frame.input = Labels.union(frame.input, frame.thread.provided());
        }
    }

    private static void enterTestCode(Frame frame) {
        TestRun run = frame.run;
        if (frame.entry == Frame.Entry.ROOT && frame.self != null && !frame.thread.helps(run)) {
            run.testClass = frame.self.getClass();
            run.given(frame.findShadow(frame.self));
        }
        if (frame.method.name == run.methodName && run.bodyMethod == null) {
            run.body = frame;
            run.bodyMethod = frame.method;
        } else if (frame.entry == Frame.Entry.DIRECT && !frame.parent.method.isTest) {
            Writes.giveOut(frame.parent.call, "fake");
        }
    }

    private static void enterProduction(Frame frame) {
        if (frame.entry == Frame.Entry.DIRECT && isGenerated(frame.method) && !isGenerated(frame.parent.method)) {
            frame.run.reached(frame.parent.call.site);
        }
        if (frame.step == null) {
            if (frame.entry == Frame.Entry.DIRECT) {
                passIn(frame.parent.call);
            }
            frame.step = new Step(bodyLine(frame), frame.method, frame.run.time++);
        } else if (MockDetector.isActive() && frame.entry == Frame.Entry.DIRECT && frame.self != frame.parent.self) {
            Shadow spy = frame.shadow(frame.self);
            if (spy != null && MockDetector.isMock(spy, frame.self)) {
                frame.run.mocks.spiedOn(frame.parent.call, spy);
            }
        }
    }

    private static boolean isGenerated(MethodInfo method) {
        return method.owner.source.kind == SourceFile.Kind.GENERATED;
    }

    private static int bodyLine(Frame frame) {
        TestRun run = frame.run;
        if (run.bodyMethod == null || frame.isGuessed) {
            return Step.FIXTURE;
        }
        for (Frame caller = frame.parent; caller.parent != null; caller = caller.parent) {
            if (caller.isInBody()) {
                return caller.line.number;
            }
        }
        Frame body = run.body;
        return body == null ? Step.FIXTURE : body.line.number;
    }

    private static void passIn(Call call) {
        for (int i = 0; i < call.count; i++) {
            Shadow argument = call.frame.findShadow(call.arguments[i]);
            if (argument != null) {
                argument.passedAt = call.frame.run.time;
            }
        }
    }
}
