package depot;

import java.util.HashMap;
import java.util.Map;

/** A queue that allocates for as long as it is used, and holds almost nothing. */
public class Belt {
    private Link head = new Link();
    private long moved;

    public void advance() {
        head.next = new Link();
        head = head.next;
        moved++;
    }

    public void load(int bytes) {
        head.load = new byte[bytes];
        head.load[0] = 1;
    }

    public void tag(String text) {
        head.tags = new HashMap<>();
        head.tags.put(text, moved);
    }

    public long getMoved() {
        return moved;
    }

    private static final class Link {
        Link next;
        byte[] load;
        Map<String, Long> tags;
    }
}
