package shop;

import java.util.ArrayList;
import java.util.List;

/** Each kind of fault, and each cause. A comment lists the faults of its line, with their ends. */
public class Cart {
    public interface Mailer {
        void send(String text);
    }

    private final List<String> items = new ArrayList<>(); // skip killed
    private int total = 0; // skip no-effect
    private int changes;
    private long scratch;

    public void add(String item, int price) {
        java.util.Objects.requireNonNull(item); // skip input
        checkPrice(price); // skip input
        items.add(item); // skip killed
        total += price; // arithmetic killed, skip killed
        changes++; // arithmetic assertion, skip assertion
        scratch = price; // skip no-effect
    }

    private static void checkPrice(int price) {
        if (price < 0) {
            throw new IllegalArgumentException("a price of " + price);
        }
    }

    public int total() {
        if (total > 100) { // boundary input, condition input
            return total - 10; // arithmetic not-run, return not-run
        }
        return total; // return killed
    }

    public boolean isFree() {
        return total == 0; // condition not-run, return not-run
    }

    public int changes() {
        return changes; // return not-run
    }

    public boolean has(String item) {
        scratch++; // arithmetic no-effect, skip no-effect
        return items.contains(item); // return input, return killed
    }

    public void confirm(Mailer mailer) {
        mailer.send("thanks"); // skip assertion
    }

    public static double half(long cents, float factor) {
        return -(cents << 1) * factor / 4; // arithmetic killed, arithmetic killed, arithmetic killed, arithmetic killed, return killed
    }

    public static String sign() {
        return System.getProperty("shop.name") + System.getenv("SHOP_TOWN"); // return killed
    }
}
