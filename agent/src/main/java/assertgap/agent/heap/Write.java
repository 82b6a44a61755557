package assertgap.agent.heap;

import assertgap.agent.label.Atoms;
import assertgap.agent.label.Labels;
import assertgap.agent.program.Site;
import java.util.concurrent.atomic.AtomicInteger;

/** What one site did to one object, or one mock, for one line of a test. It has an atom of its own. */
public final class Write {
    private static final AtomicInteger COUNT = new AtomicInteger();

    public final Site site;
    public final Shadow object;
    /** It stored the value that was already there. */
    public final boolean unchanged;
    public final int atom = Atoms.FIRST_WRITE + Math.floorMod(COUNT.getAndIncrement(), Atoms.LIMIT - Atoms.FIRST_WRITE);
    /** Its own atom and its site's. */
    public final int label;
    /** The object's previous record in this test. */
    public final Write previous;
    /** Of its latest execution. */
    public Step step;
    /** Null for a call on a mock. */
    public Slot slot;
    /** The array or container that it changed, if it is no assignment. */
    public Shadow container;
    /** The label of the stored value. */
    public int value;
    /** The stored value, if it is a string. */
    public String text;
    /** The object that it stored in a library's. */
    public Shadow link;
    public boolean overwritten;
    /** It put null into an array, which nearly always only lets the garbage collector have an object. */
    public boolean frees;

    public Write(Site site, Shadow object, boolean unchanged) {
        this.site = site;
        this.object = object;
        this.unchanged = unchanged;
        this.label = Labels.union(Labels.of(Atoms.of(atom)), unchanged ? Labels.EMPTY : site.label);
        this.previous = object.lastWrite;
    }

    /** Its effect is still there to be seen. */
    public boolean lasts() {
        return !overwritten && (container == null || container.holder() == slot);
    }

    /** A link to an object that holds the test's inputs comes from them too. */
    public boolean isFromInput() {
        return Labels.holdsByValue(value, Atoms.INPUT) || link != null && Labels.holdsByValue(Walk.everything(link), Atoms.INPUT);
    }

    /** The test later passed the object, or one that leads to it, to production code. */
    public boolean wasPassedIn() {
        return object.nearest(owner -> owner.passedAt > step.time && step.isInRunOf(owner.passedAt)) != null;
    }

    /** Unlinks it from the heap, when its test has ended. */
    public void forget() {
        object.lastWrite = null;
        if (slot != null) {
            slot.write = null;
        }
    }
}
