package depot;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Values on their way to an assertion. A line is checked, needed (unchecked, but not blind), blind or not-run. */
public class Tariff {
    private static final Map<String, Integer> ZONES = new HashMap<>();

    static {
        ZONES.put("north", 3); // checked
        ZONES.put("south", 5); // blind
    }

    public int zone(String name) {
        return ZONES.get(name); // checked
    }

    public long postage(int grams, boolean express) {
        long base = grams / 100; // checked
        long insurance = grams / 7; // blind
        double factor = express // checked
                ? 2.0 // checked
                : insurance;
        if (grams > 30_000) {
            base = 0; // not-run
        }
        return (long) (base * factor); // checked
    }

    public int heaviest(List<int[]> pallets) {
        int[] totals = new int[2];
        for (int[] pallet : pallets) { // checked
            totals[0] = Math.max(totals[0], pallet[0]); // checked
            totals[1] += pallet[0]; // blind
        }
        return totals[0]; // checked
    }

    public int inBackground(int grams) {
        int rounded = (grams + 99) / 100; // checked
        return CompletableFuture.supplyAsync(() -> {
            return rounded * 4; // checked
        }).join();
    }

    public int parse(String text) {
        String trimmed = text.trim(); // checked
        try {
            return Integer.parseInt(trimmed);
        } catch (NumberFormatException malformed) {
            return -1; // checked
        }
    }

    public void refuse(int grams) {
        String message = "too heavy: " + grams; // blind
        if (grams > 30_000) { // checked
            throw new IllegalArgumentException(message); // checked
        }
    }

    public void print(String address) {
        StringBuilder label = new StringBuilder(); // needed
        requireAddress(address); // needed
        synchronized (this) { // needed
            label.append(address); // blind
        }
    }

    private static void requireAddress(String address) {
        if (address == null) { // needed
            throw new IllegalArgumentException(); // not-run
        }
    }

    public boolean addZone(String name) {
        return addZone(name, 7); // checked
    }

    private boolean addZone(String name, int price) {
        boolean isNew = !ZONES.containsKey(name);
        ZONES.put(name, price); // checked
        return isNew; // blind
    }

    public int depth(int level) {
        try {
            return depth(level + 1);
        } finally {
            level--;
        }
    }
}
