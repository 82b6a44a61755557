package depot;

import java.util.ArrayList;
import java.util.List;

/** Nothing passes from one docket to the next through the empty array that they share. */
public class Docket {
    private static final String[] NONE = {};

    private final List<String> items = new ArrayList<>();

    public void jot(String item) {
        items.add(item); // blind
    }

    public void enter(String item) {
        items.add(item); // checked
    }

    public void voidAll() {
        items.clear(); // checked
    }

    public String[] items() {
        return items.toArray(NONE); // checked
    }
}
