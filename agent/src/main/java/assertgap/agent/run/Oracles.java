package assertgap.agent.run;

import assertgap.agent.heap.Nature;
import assertgap.agent.heap.Shadow;
import assertgap.agent.heap.Walk;
import assertgap.agent.heap.Write;
import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.CallSite;
import assertgap.agent.program.Role;
import java.util.Arrays;

/** What an assertion reads. The object of a fluent assertion is backed by its subject. */
final class Oracles {
    private Oracles() {}

    static boolean covers(CallSite site) {
        return site.has(Role.ASSERTS) || site.has(Role.SUBJECT) || site.has(Role.NAVIGATES) || site.has(Role.DESCRIBES);
    }

    /** Returns the label of the result. */
    static int returned(Call call, Object result) {
        CallSite site = call.site;
        TestRun run = call.frame.run;
        int label = Labels.union(call.here, call.receiverLabel);
        if (!site.has(Role.DESCRIBES)) {
            label = Labels.union(label, operands(call), run.response.readBy(call));
        }
        if (site.has(Role.SUBJECT) && call.count > 0) {
            run.subjectText = call.arguments[0] instanceof String ? (String) call.arguments[0] : null;
        }
        if (site.has(Role.ASSERTS)) {
            check(call, label);
        }
        if (call.thrown != null) {
            Exits.expect(run, call.thrown.base);
        }
        continueChain(call, result);
        return label;
    }

    private static int operands(Call call) {
        CallSite site = call.site;
        boolean reflects = site.has(Role.REFLECTS) || Labels.holdsByValue(call.receiverLabel, Atoms.REFLECTIVE);
        boolean looksInside = !site.has(Role.SHALLOW) && !site.has(Role.SUBJECT) && !comparesWithItself(call);
        int label = Labels.union(call.results, reflects ? Labels.REFLECTIVE : Labels.EMPTY);
        if (looksInside && call.receiver != call.frame.self) {
            label = Labels.union(label, inside(call, call.receiver, reflects));
        }
        for (int i = 0; i < call.count; i++) {
            if (!isMessage(call, i)) {
                label = Labels.union(label, call.labels[i], looksInside ? inside(call, call.arguments[i], reflects) : Labels.EMPTY);
            }
        }
        return site.has(Role.AWAITS) || mayWaitUnseen(call) ? Labels.union(label, call.frame.run.awaited()) : label;
    }

    /** A library's object equals itself whatever it holds. */
    private static boolean comparesWithItself(Call call) {
        Shadow last = call.count == 0 ? null : call.frame.findShadow(call.arguments[call.count - 1]);
        if (last == null || !last.hasProperties || !call.site.name.contains("Equal")) {
            return false;
        }
        Shadow chain = call.frame.findShadow(call.receiver);
        return call.count > 1 ? call.arguments[call.count - 2] == last.get() : chain != null && chain.backing == last;
    }

    /** Given {@code future::get}, an assertion waits without running any code that is instrumented. */
    private static boolean mayWaitUnseen(Call call) {
        boolean expectsThrow = call.site.name.contains("Throw") && call.thrown == null && !call.ranTestCode;
        return expectsThrow && Arrays.stream(call.arguments, 0, call.count).anyMatch(given -> Nature.of(given) == Nature.LAMBDA);
    }

    private static int inside(Call call, Object operand, boolean reflects) {
        Shadow shadow = call.frame.findShadow(operand);
        boolean countsItems = shadow != null && call.site.has(Role.TOTAL) && shadow.backing != null && shadow.backing.nature.isContainer();
        return shadow == null ? Labels.EMPTY : countsItems ? shadow.contents() : reflects ? Walk.everything(shadow) : Walk.nested(shadow);
    }

    private static boolean isMessage(Call call, int index) {
        CallSite site = call.site;
        if (call.count == 1 || call.count == 2 && site.name.contains("Equals")) {
            return false;
        } else if (site.has(Role.MESSAGE_FIRST)) {
            return index == 0 && site.descriptor.startsWith("(Ljava/lang/String;");
        }
        return site.has(Role.MESSAGE_LAST) && index == call.count - 1
                && (site.descriptor.contains("Ljava/lang/String;)") || site.descriptor.contains("/Supplier;)"));
    }

    private static void check(Call call, int label) {
        TestRun run = call.frame.run;
        call.frame.asserts();
        int first = call.count > 0 && isMessage(call, 0) ? 1 : 0;
        if (first < call.count && call.arguments[first] instanceof String) {
            Object text = call.arguments[first];
            if (first + 1 < call.count && call.arguments[first + 1] == text) {
                run.consume(Sink.ORACLE, withoutCommonSource(run, label, text, call.labels[first], call.labels[first + 1]));
                return;
            } else if (call.receiver != null && run.subjectText == text) {
                run.consume(Sink.ORACLE, withoutCommonSource(run, label, text, call.labels[first], call.receiverLabel));
                return;
            }
        }
        run.consume(Sink.ORACLE, label);
    }

    /** Comparing two copies of one stored string checks the copying, and not the write that both came from. */
    private static long[] withoutCommonSource(TestRun run, int label, Object text, int left, int right) {
        long[] atoms = Labels.atoms(label);
        for (Write write : run.writes()) {
            if (write.text == text && Labels.holdsByValue(left, write.atom)
                    && Labels.holdsByValue(right, write.atom)) {
                atoms = Atoms.without(Atoms.without(atoms, write.atom), write.site.point);
            }
        }
        return atoms;
    }

    private static void continueChain(Call call, Object result) {
        Frame frame = call.frame;
        if (result == null || result == call.receiver || !call.site.isConstructor && frame.findShadow(result) != null) {
            return;
        }
        Shadow next = frame.shadow(result);
        if (next == null) {
            return;
        }
        boolean starts = call.count > 0 && (call.site.has(Role.SUBJECT) || call.site.isConstructor);
        next.backing = call.thrown != null ? call.thrown : frame.findShadow(starts ? call.arguments[0] : call.receiver);
    }
}
