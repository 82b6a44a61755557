package depot;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;

/** Lines that matter for what they keep from happening. They are marked as in {@link Tariff}. */
public class Manifest {
    public record Page(int number, int parcels, boolean isLast) {}

    private final List<String> parcels = new ArrayList<>();
    private int width = 0; // needed
    private int room = 100;

    public String line(String text) {
        String line = text;
        if (width > 0) { // needed
            line = text.substring(0, width); // not-run
        }
        return line; // checked
    }

    public void reserve(int more) {
        int wanted = parcels.size() + more; // blind
        if (wanted > room) { // needed
            room = wanted;
        }
    }

    public long crates(int rows) {
        long crates = 0;
        for (int row = 0; row < rows; row++) {
            crates += row & 3; // checked
        }
        return crates;
    }

    public String title(String port) {
        String name = "to " + port; // checked
        return Logger.getLogger(name).getName(); // checked
    }

    public Page page(int number) {
        return new Page( // checked
                number,
                number * 20,
                parcels.isEmpty()); // blind
    }
}
