package assertgap.agent.instrument;

import assertgap.agent.program.Line;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** The label of an operand, as far as it is known before running: a union of some variables and some lines. */
final class Value {
    static final Value NONE = new Value(new BitSet(), Collections.emptyList(), false);

    final BitSet variables;
    final List<Line> lines;
    /** An array that is still being filled from its initialiser. */
    final boolean isNewArray;

    private Value(BitSet variables, List<Line> lines, boolean isNewArray) {
        this.variables = variables;
        this.lines = lines;
        this.isNewArray = isNewArray;
    }

    static Value of(int variable) {
        BitSet variables = new BitSet();
        variables.set(variable);
        return new Value(variables, NONE.lines, false);
    }

    Value with(Line line) {
        if (lines.contains(line)) {
            return this;
        }
        List<Line> more = new ArrayList<>(lines);
        more.add(line);
        return new Value(variables, more, isNewArray);
    }

    Value without(Line line) {
        List<Line> fewer = new ArrayList<>(lines);
        fewer.remove(line);
        return new Value(variables, fewer, isNewArray);
    }

    Value with(Value other) {
        BitSet both = (BitSet) variables.clone();
        both.or(other.variables);
        Value union = new Value(both, lines, false);
        for (Line line : other.lines) {
            union = union.with(line);
        }
        return union;
    }

    Value renamed(int variable, int replacement) {
        if (!variables.get(variable)) {
            return this;
        }
        BitSet renamed = (BitSet) variables.clone();
        renamed.clear(variable);
        renamed.set(replacement);
        return new Value(renamed, lines, isNewArray);
    }

    Value asNewArray() {
        return new Value(variables, lines, true);
    }

    boolean isOnly(int variable) {
        return lines.isEmpty() && variables.cardinality() == 1 && variables.get(variable);
    }
}
