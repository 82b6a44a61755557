package assertgap.agent.heap;

import assertgap.agent.program.FieldInfo;

/** One field of one object. */
public final class Slot {
    static final int BYTES = 40;

    public final Shadow object;
    public final FieldInfo field;
    final Slot next;
    /** Of the value that it holds; empty if instrumented code never assigned it. */
    public int label;
    /** The shadow of the object that it holds, if that has one. */
    public Shadow child;
    /** The last assignment that changed it, if that has a record. */
    public Write write;

    Slot(Shadow object, FieldInfo field, Slot next) {
        this.object = object;
        this.field = field;
        this.next = next;
    }

    /** Notes that the field was just seen to hold this. A container belongs to the field that last gave it out. */
    public void holds(Shadow shadow) {
        child = shadow;
        if (shadow != null && (shadow.nature.isContainer() && !object.hasProperties ? field.isState : shadow.isFree())) {
            shadow.ownBy(object, this);
        }
    }
}
