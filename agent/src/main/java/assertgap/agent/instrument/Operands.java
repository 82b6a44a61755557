package assertgap.agent.instrument;

import assertgap.agent.program.Line;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The labels of the operand stack within one block, a word at a time. They stay symbolic, so arithmetic costs
 * nothing: a union is computed only where a value is stored, passed, returned or branched on.
 */
final class Operands {
    /** Of the instruction at hand. */
    Line line = Line.NONE;
    /** What decides that the block runs. */
    Value governor = Value.NONE;

    private final Emitter out;
    private final List<Value> words = new ArrayList<>();

    Operands(Emitter out) {
        this.out = out;
    }

    void startBlock(int depth) {
        words.clear();
        for (int position = 0; position < depth; position++) {
            words.add(Value.of(out.variables.stackLabel(position)));
        }
    }

    /** Saves the labels of what the next block will find on the stack. One may be computed from another. */
    void endBlock() {
        List<Integer> changed = new ArrayList<>();
        for (int position = 0; position < words.size(); position++) {
            if (!words.get(position).isOnly(out.variables.stackLabel(position))) {
                out.label(words.get(position).with(governor));
                changed.add(0, position);
            }
        }
        changed.forEach(position -> out.storeInt(out.variables.stackLabel(position)));
    }

    /** With its line and its governor: the label of an effect. */
    Value governed(Value value) {
        return value.with(line).with(governor);
    }

    void push(Value value, int size) {
        for (int i = 0; i < size; i++) {
            words.add(value.with(line));
        }
    }

    Value pop(int size) {
        Value union = Value.NONE;
        for (int i = 0; i < size; i++) {
            Value word = words.remove(words.size() - 1);
            union = i == 0 ? word : union.with(word);
        }
        return union;
    }

    /** A line does not need itself merely because it dereferences something. */
    Value popPointer() {
        return pop(1).without(line);
    }

    Value peek(int depth) {
        return words.get(words.size() - 1 - depth);
    }

    int depth() {
        return words.size();
    }

    /** Copies the top {@code size} words to below the top {@code reach}. */
    void duplicate(int size, int reach) {
        words.addAll(words.size() - reach, new ArrayList<>(words.subList(words.size() - size, words.size())));
    }

    void swap() {
        words.add(words.remove(words.size() - 2));
    }

    /** Takes a label that a hook has left on the real stack. Call it after popping the instruction's operands. */
    Value keep() {
        int temporary = freeTemporary(Value.NONE);
        out.storeInt(temporary);
        return Value.of(temporary);
    }

    /** Sets a variable's label, which operands that were loaded from it must not see. */
    void assign(int variable, Value value) {
        if (words.stream().anyMatch(word -> word.variables.get(variable))) {
            int temporary = freeTemporary(value);
            out.loadInt(variable).storeInt(temporary);
            words.replaceAll(word -> word.renamed(variable, temporary));
        }
        out.label(governed(value)).storeInt(variable);
    }

    private int freeTemporary(Value alsoInUse) {
        BitSet used = (BitSet) alsoInUse.variables.clone();
        words.forEach(word -> used.or(word.variables));
        return used.nextClearBit(out.variables.firstTemporary);
    }
}
