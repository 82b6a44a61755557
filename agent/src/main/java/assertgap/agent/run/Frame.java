package assertgap.agent.run;

import assertgap.agent.heap.Budget;
import assertgap.agent.heap.Heap;
import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Step;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Line;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Program;
import java.util.List;

/** One activation of an instrumented method, which keeps it in a local variable. Its public members are hooks. */
public final class Frame {
    enum Entry {
        /** The caller's pending call names this method. */
        DIRECT,
        /** A library calls it, in the course of the caller's pending call. */
        CALLBACK,
        /** No instrumented code asked for it: a framework, a new thread or the JVM did. */
        ROOT
    }

    /** What governs the whole activation: the call, and the branches that led to it. */
    public int control;

    final ThreadState thread;
    /** Null for the frame at the bottom of a thread, which stands for no method. */
    final Frame parent;
    final Call call = new Call(this);
    /** Frames are reused. */
    Frame child;

    MethodInfo method;
    Entry entry;
    TestRun run;
    /** Null in test code that production code has not called. */
    Step step;
    boolean initialising;
    /** It may work for another test than its own, so its writes get no verdict. */
    boolean isGuessed;
    Object self;
    Shadow selfShadow;
    /** The label of each parameter that has none of its own. */
    int input;
    Line line = Line.NONE;
    int lastNeeded;
    /** The branch at hand orders two numbers that are far apart, so that a small fault in one would not turn it. */
    boolean hasSlack;
    /** Assignments to {@code this} that come before the call of the superclass's constructor. */
    List<Fields.Early> early;

    Frame(ThreadState thread, Frame parent) {
        this.thread = thread;
        this.parent = parent;
    }

    public int argument(int index) {
        if (entry != Entry.DIRECT) {
            return input;
        }
        // A lambda's captured values come before the arguments of its call.
        Call caller = parent.call;
        int position = index - (method.parameters - caller.count);
        return position < 0 ? caller.receiverLabel : caller.labels[position];
    }

    public void line(int id) {
        Line reached = Program.LINES.get(id);
        line = reached;
        if (reached.point != Line.NO_POINT) {
            run.hit(reached.point);
        }
    }

    public void hit(int point) {
        run.hit(point);
    }

    /** At a block that several edges reach: {@code edge} names the branch that was just taken, if any. */
    public void took(int edge, int branch, int point) {
        if (edge == branch) {
            run.hit(point);
        }
    }

    /** Returns the label of what the branch governs. */
    public int branch(int condition, int sink) {
        if (run.coverageOnly) {
            return Labels.EMPTY;
        }
        int steered = Labels.steer(condition);
        run.consume(Sink.ALL[sink], hasSlack && Sink.ALL[sink] == Sink.BRANCH ? steered : condition);
        hasSlack = false;
        return steered;
    }

    /** A loop starts a turn. Returns whether it should go on in the plain copy. */
    public boolean turn(int instructions) {
        run.spend(instructions);
        return run.coverageOnly;
    }

    /** A branch in test code that avoids a failure. */
    public void asserts() {
        run.asserted(line);
    }

    public void need(int label) {
        if (label != lastNeeded) {
            lastNeeded = label;
            run.consume(Sink.NEEDED, label);
        }
    }

    /** The value is cast, or otherwise tested by the JVM. */
    public void doubt(int label) {
        run.consume(Sink.UNMODELLED, Labels.steer(label));
    }

    public static void compare(int left, int right, Frame frame) {
        if (left == right) {
            frame.saw(Line.Case.BOUNDARY);
        }
        // Against zero it may be a test of a sign, such as that of compareTo.
        frame.hasSlack = right != 0 && Math.abs((long) left - right) > 1;
    }

    /** Test code stores the object in a local variable. Those of a helper are gone when the test goes on. */
    public static void hold(Object object, Frame frame, String variable) {
        Shadow shadow = frame.isInBody() && !frame.run.coverageOnly ? frame.shadow(object) : null;
        if (shadow != null) {
            shadow.variable = variable;
        }
    }

    /** The only hook of a method that is too large for the others. */
    public static void cover(int id, boolean isInitialiser) {
        Line reached = Program.LINES.get(id);
        ThreadState thread = ThreadState.current();
        boolean outside = isInitialiser || thread.top.initialising;
        TestRun run = outside ? Runs.OUTSIDE : thread.runFor(thread.top.run, false);
        if (reached.isProduction()) {
            run.hit(reached.point);
            run.consume(Sink.ESCAPED, reached.label);
        }
        if (run != Runs.OUTSIDE) {
            run.doubt("it runs a method that is too large to instrument");
        }
    }

    /** Whether it runs the test's own method, or a lambda in it. */
    boolean isInBody() {
        MethodInfo test = run.bodyMethod;
        return method == test || test != null && method.isLambda && method.enclosing == test.name && method.owner == test.owner;
    }

    void saw(Line.Case seen) {
        if (line.isProduction()) {
            run.hit(line.pointOf(seen));
        }
    }

    /** The production line that answers for what this frame does, or null. */
    Line statement() {
        if (method.borrowsLine && entry == Entry.DIRECT && !parent.method.isTest) {
            return parent.statement();
        }
        return line.isProduction() ? line.original() : null;
    }

    /** Null if the object has none. */
    Shadow findShadow(Object object) {
        if (object == self && selfShadow != null) {
            return selfShadow;
        } else if (object == null || object instanceof String) {
            return null;
        }
        Shadow shadow = thread.lastShadow;
        if (shadow == null || shadow.get() != object) {
            shadow = Nature.of(object) == Nature.VALUE ? null : Heap.find(object);
        }
        return remember(object, shadow);
    }

    /** Null for a value, and past the memory budget. */
    Shadow shadow(Object object) {
        if (Budget.isExhausted()) {
            run.degrade(TestRun.OUT_OF_BUDGET);
            return null;
        }
        Shadow shadow = findShadow(object);
        Nature nature = shadow == null ? Nature.of(object) : Nature.VALUE;
        if (nature == Nature.VALUE) {
            return shadow;
        }
        shadow = Heap.add(object, nature);
        // Plain code may have built it, and given it to anyone.
        shadow.escaped |= Plain.hasRun && nature == Nature.PROJECT && !(object == self && method.isConstructor);
        return remember(object, shadow);
    }

    private Shadow remember(Object object, Shadow shadow) {
        if (object == self) {
            selfShadow = shadow;
        } else if (shadow != null) {
            thread.lastShadow = shadow;
        }
        return shadow;
    }
}
