package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Walk;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The stubs, calls and verifications of one test's mocks. They are matched by method name, which errs towards checked. */
final class Mocks {
    private final TestRun run;
    private final Map<Shadow, Map<String, MockedMethod>> methods = new IdentityHashMap<>();
    /** The matchers for the next call that the test makes on a mock. */
    private final List<Matcher> matchers = new ArrayList<>();
    private Shadow verifying;
    private boolean nextIsLenient;
    private boolean inStrictSession;
    /** Of every answer that the test has set up. */
    private int answers;

    Mocks(TestRun run) {
        this.run = run;
    }

    /** Follows a call that test code makes on the mocking library. */
    void prepare(Call call, Object result) {
        CallSite site = call.site;
        if (site.has(Role.MATCHES) || site.has(Role.STUBS) || site.has(Role.VERIFIES) || site.has(Role.MOCKS)
                || site.has(Role.LENIENT) || site.has(Role.STRICT)) {
            follow(call, call.frame.shadow(result));
        }
    }

    /** Returns the label of what the mock answered. */
    synchronized int called(Call call, Shadow mock, Object result, boolean threw) {
        MockedMethod method = method(mock, call.site);
        if (mock == verifying) {
            verifying = null;
            call.frame.asserts();
            run.consume(Sink.ORACLE, Labels.union(call.inputs(), method.verify(run, takeMatchers(call))));
            return call.here;
        } else if (call.frame.method.isTest && (call.frame.step == null || !matchers.isEmpty())) {
            method.stub(takeMatchers(call), !nextIsLenient);
            nextIsLenient = false;
            // It may be no stub at all, but a call that the test verifies later.
            run.consume(Sink.UNMODELLED, Labels.steer(call.operands()));
            return Labels.union(call.inputs(), answers);
        }
        boolean onlyForEffect = call.site.forEffect && !threw && !call.ranTestCode && !call.site.has(Role.LOGS);
        int made = method.call(call, onlyForEffect ? Writes.effect(call, mock) : Labels.EMPTY);
        if (!call.site.has(Role.LOGS)) {
            Writes.giveOut(call, call.site.member());
        }
        int matched = Labels.union(made, call.results, method.readByStubs(call));
        if (method.hasStrictStub && (inStrictSession || MockDetector.isStrict(run.testClass))) {
            if (!inStrictSession && MockDetector.hasRunner(run.testClass)) {
                run.checkByRunner(matched);
            } else {
                run.consume(Sink.ORACLE, matched);
            }
        }
        return Labels.union(Labels.union(Labels.steer(matched), call.results), answers, echoed(call, result));
    }

    /** A spy runs the real method, and the test may still verify the call. */
    synchronized void spiedOn(Call call, Shadow spy) {
        method(spy, call.site).call(call, Labels.EMPTY);
    }

    synchronized void clear() {
        methods.clear();
        matchers.clear();
        answers = Labels.EMPTY;
    }

    private synchronized void follow(Call call, Shadow result) {
        CallSite site = call.site;
        if (site.has(Role.MATCHES)) {
            Shadow captor = site.has(Role.CAPTURES) ? call.frame.shadow(call.receiver) : null;
            matchers.add(new Matcher(site.has(Role.WILDCARD), site.has(Role.REFLECTS), captor));
        } else if (site.has(Role.STUBS)) {
            answers = Labels.union(answers, call.operands());
        } else if (site.has(Role.VERIFIES)) {
            verifying = result;
        } else if (site.has(Role.MOCKS) && result != null) {
            result.isMock = true;
            Shadow original = call.count == 1 ? call.frame.findShadow(call.arguments[0]) : null;
            if (original != null) {
                result.copy(original);
            }
        }
        nextIsLenient |= site.has(Role.LENIENT);
        inStrictSession |= site.has(Role.STRICT);
    }

    private MockedMethod method(Shadow mock, CallSite site) {
        return methods.computeIfAbsent(mock, key -> new HashMap<>()).computeIfAbsent(site.name, key -> new MockedMethod());
    }

    /** One for each argument. Where they do not line up, as with varargs, each is as keen as any of them. */
    private Matcher[] takeMatchers(Call call) {
        Matcher[] taken = new Matcher[call.count];
        Matcher blend = Matcher.EQUAL;
        for (Matcher matcher : matchers) {
            blend = new Matcher(false, blend.reflects || matcher.reflects, matcher.captor != null ? matcher.captor : blend.captor);
        }
        for (int i = 0; i < taken.length; i++) {
            taken[i] = matchers.size() == taken.length ? matchers.get(i) : blend;
        }
        matchers.clear();
        return taken;
    }

    private static int echoed(Call call, Object result) {
        for (int i = 0; i < call.count; i++) {
            if (result != null && result == call.arguments[i]) {
                return call.labels[i];
            }
        }
        return Labels.EMPTY;
    }

    static final class Matcher {
        static final Matcher EQUAL = new Matcher(false, false, null);

        final boolean acceptsAnything;
        final boolean reflects;
        final Shadow captor;

        Matcher(boolean acceptsAnything, boolean reflects, Shadow captor) {
            this.acceptsAnything = acceptsAnything;
            this.reflects = reflects;
            this.captor = captor;
        }

        /** What it reads of an argument, apart from the project code that it calls. */
        int read(TestRun run, int label, Shadow object) {
            if (captor != null) {
                captor.change(label);
            }
            if (acceptsAnything || captor != null) {
                // It may still refuse null, or another type.
                run.consume(Sink.UNMODELLED, Labels.steer(label));
                return Labels.EMPTY;
            }
            return object == null ? label : Labels.union(label, reflects ? Walk.everything(object) : Walk.nested(object));
        }
    }
}
