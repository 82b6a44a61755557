package ledger.accounts;

import java.util.Map;
import java.util.TreeMap;

/** Spending by category, against one limit. */
public class Budget {
    private final Map<String, Long> spent = new TreeMap<>();
    private long limit = 500;
    private int period = 1;

    public void setLimit(long limit) {
        this.limit = limit;
    }

    public void spend(String category, long amount) {
        spent.merge(category, amount, Long::sum);
    }

    public void startNextPeriod() {
        spent.clear();
        period++;
    }

    public long remaining() {
        long remaining = limit;
        for (long amount : spent.values()) {
            remaining -= amount;
        }
        return remaining;
    }

    public long getLimit() {
        return limit;
    }

    public int getPeriod() {
        return period;
    }
}
