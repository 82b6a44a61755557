package shop;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** What the compiler adds, and logging, get no faults. What the compiler copies gets each fault once. */
public class Idioms {
    private static final Logger LOG = Logger.getLogger("shop");

    private int limit = 3; // skip killed
    private boolean isClosed;
    private final Object owner = null; // none

    public Idioms() {}

    public Idioms(String unused) {}

    public int limit() {
        return limit;
    }

    public boolean isClosed() {
        return isClosed;
    }

    public int count(List<String> words, int[] numbers) throws IOException {
        int count = 0;
        assert words.size() < 9; // none
        if (LOG.isLoggable(Level.FINE)) { // none
            LOG.fine("counting " + (words.size() + 1)); // none
        }
        for (String word : words) { // none
            switch (word) { // none
                case "one":
                    count++; // arithmetic killed
                    break;
                default:
            }
        }
        for (int number : numbers) count += number; // arithmetic killed
        try (StringReader reader = new StringReader("")) { // none
            return count; // return killed
        } finally { // none
            isClosed = true; // skip killed
        }
    }
}
