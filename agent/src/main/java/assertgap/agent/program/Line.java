package assertgap.agent.program;

import assertgap.agent.label.Labels;

/** A line of one class. Production lines have points, and so do those of assertions. */
public final class Line {
    public static final int NO_POINT = -1;
    public static final Line NONE = new Line(0, NO_POINT, NO_POINT, Labels.EMPTY);

    public final int number;
    public final int point;
    /** What every value computed on the line carries. */
    public final int label;
    public final int id;
    /** The first of the points of its {@link Case}s, for a production line. */
    private final int cases;
    private Line original = this;
    private Line weakened;

    /** Something that a value did on a line, which tests that cover the line may not all see. */
    public enum Case {
        BOUNDARY,
        RETURNED_ZERO,
        RETURNED_OTHER,
        THREW
    }

    public Line(int number, int point, int cases, int label) {
        this.number = number;
        this.point = point;
        this.label = label;
        this.cases = cases;
        this.id = Program.LINES.add(this);
    }

    /** The same line, for the part of a statement that does none of its own work. */
    public Line weakened() {
        if (weakened == null) {
            weakened = new Line(number, point, cases, Labels.constant(Labels.atoms(Labels.weaken(label))));
            weakened.original = this;
        }
        return weakened;
    }

    /** Itself, unless it was weakened. */
    public Line original() {
        return original;
    }

    public boolean isProduction() {
        return cases != NO_POINT;
    }

    public int pointOf(Case seen) {
        return cases + seen.ordinal();
    }
}
