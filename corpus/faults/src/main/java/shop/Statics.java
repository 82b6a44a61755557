package shop;

import java.util.HashMap;
import java.util.Map;

/** Faults that hide behind a static, or leave one dirty. */
public class Statics {
    private static final Map<String, Integer> RATES = new HashMap<>();
    private static final Statics USUAL = new Statics(5);
    private static Integer answer;
    private static int depth;

    static {
        RATES.put("food", 7); // skip killed
        RATES.put("books", 0); // skip assertion
    }

    private final int size;

    public Statics(int size) {
        this.size = size; // skip assertion
    }

    public boolean isUsual() {
        return size == USUAL.size;
    }

    public static Map<String, Integer> rates() {
        return RATES;
    }

    public static int answer() {
        if (answer == null) {
            answer = 40 + Integer.parseInt("2"); // arithmetic killed, skip killed
        }
        return answer;
    }

    public static int nest() {
        depth++; // arithmetic killed, skip killed
        int reached = depth;
        depth--; // arithmetic killed, skip killed
        return reached;
    }
}
