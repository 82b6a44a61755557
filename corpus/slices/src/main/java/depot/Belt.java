package depot;

/** A queue that allocates for as long as it is used, and holds almost nothing. */
public class Belt {
    private Link head = new Link();
    private long moved;

    public void advance() {
        head.next = new Link();
        head = head.next;
        moved++;
    }

    public long getMoved() {
        return moved;
    }

    private static final class Link {
        Link next;
    }
}
