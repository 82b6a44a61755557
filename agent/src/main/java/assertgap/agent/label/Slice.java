package assertgap.agent.label;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** A union of many labels that only grows. It interns nothing, and skips the pages that it has lately seen. */
public final class Slice {
    private static final int SEEN = 1024;

    /** By the index of their first word, with a place for each word. */
    private final Map<Integer, long[]> pages = new TreeMap<>();
    private final int[] seenPages = new int[SEEN];

    public synchronized void add(int label) {
        for (long entry : Labels.SETS.get(label)) {
            int page = Pages.number(entry);
            if (seenPages[page & SEEN - 1] != page) {
                add(Labels.PAGE_WORDS.get(page));
                seenPages[page & SEEN - 1] = page;
            }
        }
    }

    public synchronized void add(long[] atoms) {
        int start = -Pages.WORDS;
        long[] page = null;
        for (long word : atoms) {
            int index = Atoms.indexOf(word);
            if (index - start >= Pages.WORDS) {
                start = index - index % Pages.WORDS;
                page = pages.computeIfAbsent(start, key -> new long[Pages.WORDS]);
            }
            page[index - start] |= word;
        }
    }

    public synchronized long[] atoms() {
        long[] atoms = new long[pages.size() * Pages.WORDS];
        int size = 0;
        for (long[] page : pages.values()) {
            for (long word : page) {
                if (word != 0) {
                    atoms[size++] = word;
                }
            }
        }
        return Arrays.copyOf(atoms, size);
    }

    /** After a collection, the number of a page may mean another. */
    public synchronized void forgetPages() {
        Arrays.fill(seenPages, 0);
    }
}
