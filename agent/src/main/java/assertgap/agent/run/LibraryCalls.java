package assertgap.agent.run;

import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Walk;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Role;

/** Works out what a call did when no instrumented method took it. In doubt, everything depends on everything. */
final class LibraryCalls {
    private LibraryCalls() {}

    /** Returns the label of the result. */
    static int returned(Call call, Object result) {
        Frame frame = call.frame;
        CallSite site = call.site;
        Shadow mock = mock(call);
        if (mock != null) {
            return frame.run.mocks.called(call, mock, result, false);
        }
        reached(call);
        if (site.has(Role.LOGS) || site.has(Role.WATCHES)) {
            return logged(call);
        } else if (frame.method.isTest && Oracles.covers(site)) {
            return Oracles.returned(call, result);
        } else if (frame.method.isTest) {
            frame.run.mocks.prepare(call, result);
        }
        if (site.isConstructor && result instanceof Throwable) {
            return newException(call, result);
        }
        int property = Properties.returned(call, result);
        if (property != Properties.NOT_FOLLOWED) {
            return property;
        }
        Shadow receiver = frame.findShadow(call.receiver);
        if (receiver != null) {
            receiver.usedBy(frame.thread.number);
        }
        int inputs = Labels.union(call.inputs(), hiddenInputs(call, result));
        if (site.has(Role.DEMANDS) || site.has(Role.ASSERTS)) {
            frame.run.consume(Sink.NEEDED, inputs);
        } else if (!site.has(Role.TOTAL)) {
            // A parser may refuse a value, and a filter tests what it calls back. The rest is only within reach.
            frame.run.consume(Sink.UNMODELLED, call.hasOnlyValues() ? inputs : call.results);
            frame.run.consume(Sink.UNMODELLED, Labels.steer(inputs));
        }
        return Labels.union(inputs, Containers.update(call, result, inputs));
    }

    /** Returns the label of the throw. */
    static int threw(Call call) {
        Shadow mock = mock(call);
        if (mock != null) {
            return call.frame.run.mocks.called(call, mock, null, true);
        }
        reached(call);
        return Labels.union(call.inputs(), hiddenInputs(call, null));
    }

    /** Code that the agent cannot follow now has the object. Returns the label of all that it could read there. */
    static int escape(Shadow object) {
        new Walk(true, shadow -> shadow.escaped = true).from(object);
        return Walk.everything(object);
    }

    private static void reached(Call call) {
        if (!call.site.isInJdk || call.site.has(Role.EXTERNAL)) {
            call.frame.run.reached(call.site);
        }
    }

    /** Logs and metrics check nothing, unless a test watches them. */
    private static int logged(Call call) {
        TestRun run = call.frame.run;
        run.watchesLogs |= call.frame.method.isTest && call.site.has(Role.WATCHES);
        run.log(call.inputs());
        for (int i = 0; i < call.count; i++) {
            // As a gauge does, it may keep a container and read it later.
            Shadow kept = Nature.of(call.arguments[i]) == Nature.JDK ? call.frame.shadow(call.arguments[i]) : null;
            if (kept != null) {
                kept.isLogged = true;
            }
        }
        // Such a library also formats text and times callbacks, and hands back the result.
        return call.inputs();
    }

    private static Shadow mock(Call call) {
        if (!MockDetector.isActive()) {
            return null;
        }
        Nature nature = Nature.of(call.receiver);
        boolean possible = nature == Nature.PROJECT || nature == Nature.FOREIGN;
        Shadow shadow = possible ? call.frame.shadow(call.receiver) : call.frame.findShadow(call.receiver);
        return MockDetector.isMock(shadow, call.receiver) ? shadow : null;
    }

    /** The message is inside the exception, so that expecting only its type does not check the message. */
    private static int newException(Call call, Object exception) {
        Shadow shadow = call.frame.shadow(exception);
        if (shadow != null) {
            shadow.change(call.inputs());
        }
        return call.here;
    }

    /** What the call reads besides its operands and their contents. */
    private static int hiddenInputs(Call call, Object result) {
        CallSite site = call.site;
        TestRun run = call.frame.run;
        int label = site.has(Role.CLOCK) ? Labels.CLOCK : Labels.EMPTY;
        if (site.has(Role.REFLECTS) && !call.site.name.equals("invoke")) {
            label = Labels.union(label, reflect(call));
        }
        boolean opaque = call.isOpaque();
        if (opaque) {
            label = Labels.union(label, handOver(call, result));
        }
        if (opaque || site.has(Role.EXTERNAL)) {
            int given = Labels.union(call.inputs(), label);
            run.consume(Sink.ESCAPED, given);
            run.background = Labels.union(run.background, given);
        }
        if (opaque || site.has(Role.EXTERNAL) || site.has(Role.AWAITS)) {
            // Whatever a new object has from elsewhere shows when it is asked.
            label = Labels.union(label, opaque && site.isConstructor ? Labels.steer(run.awaited()) : run.awaited());
        }
        return call.frame.method.isTest ? Labels.union(label, run.response.readBy(call)) : label;
    }

    private static int reflect(Call call) {
        int label = Labels.EMPTY;
        boolean sets = call.site.name.startsWith("set") || call.site.name.startsWith("writeField");
        for (int i = 0; i < call.count; i++) {
            Shadow argument = call.frame.findShadow(call.arguments[i]);
            if (argument != null && sets && i == 0) {
                argument.base = Labels.union(argument.base, call.inputs());
            } else if (argument != null) {
                label = Labels.union(label, Walk.everything(argument));
            }
        }
        return label;
    }

    private static int handOver(Call call, Object result) {
        Shadow receiver = call.frame.findShadow(call.receiver);
        int label = receiver != null && (receiver.hasProperties || receiver.isOwn) ? escape(receiver) : Labels.EMPTY;
        for (int i = 0; i < call.count; i++) {
            Shadow argument = call.frame.shadow(call.arguments[i]);
            if (argument != null) {
                label = Labels.union(label, escape(argument));
                if (argument.nature.isContainer()) {
                    argument.change(call.inputs());
                }
            }
        }
        if (Nature.of(result) == Nature.PROJECT && !call.site.isConstructor) {
            Shadow shadow = call.frame.shadow(result);
            if (shadow != null) {
                shadow.escaped = true;
            }
        }
        return label;
    }
}
