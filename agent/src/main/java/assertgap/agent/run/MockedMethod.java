package assertgap.agent.run;

import assertgap.agent.heap.Shadow;
import assertgap.agent.label.Labels;
import java.util.ArrayList;
import java.util.List;

/** The stubs of one method of one mock, and the calls that it got. */
final class MockedMethod {
    /** Further stubs and calls are folded into the last. */
    private static final int MAX_KEPT = 64;

    boolean hasStrictStub;
    private final List<Mocks.Matcher[]> stubs = new ArrayList<>();
    private final List<Argument> arguments = new ArrayList<>();
    /** Of the fact that the calls were made. */
    private int calls;

    void stub(Mocks.Matcher[] matchers, boolean strict) {
        if (stubs.size() < MAX_KEPT) {
            stubs.add(matchers);
        }
        hasStrictStub |= strict;
    }

    /** Returns the label of the fact that this call was made. */
    int call(Call call, int effect) {
        for (int i = 0; i < call.count; i++) {
            keep(i, call.labels[i], call.frame.findShadow(call.arguments[i]));
        }
        int made = Labels.union(call.here, Labels.steer(call.receiverLabel), effect);
        calls = Labels.union(calls, made);
        return made;
    }

    int readByStubs(Call call) {
        int label = Labels.EMPTY;
        for (Mocks.Matcher[] stub : stubs) {
            for (int i = 0; i < Math.min(stub.length, call.count); i++) {
                label = Labels.union(label, stub[i].read(call.frame.run, call.labels[i], call.frame.findShadow(call.arguments[i])));
            }
        }
        return label;
    }

    /** Returns the label of all that a verification with these matchers reads. */
    int verify(TestRun run, Mocks.Matcher[] matchers) {
        int label = calls;
        for (Argument argument : arguments) {
            if (argument.position < matchers.length) {
                label = Labels.union(label, matchers[argument.position].read(run, argument.label, argument.object));
            }
        }
        return label;
    }

    private void keep(int position, int label, Shadow object) {
        for (Argument known : arguments) {
            if (known.position == position && (known.object == object || arguments.size() >= MAX_KEPT)) {
                known.label = Labels.union(known.label, label);
                if (object != null && known.object != object) {
                    known.label = Labels.union(known.label, LibraryCalls.escape(object));
                }
                return;
            }
        }
        arguments.add(new Argument(position, label, object));
    }

    private static final class Argument {
        final int position;
        final Shadow object;
        int label;

        Argument(int position, int label, Shadow object) {
            this.position = position;
            this.label = label;
            this.object = object;
        }
    }
}
