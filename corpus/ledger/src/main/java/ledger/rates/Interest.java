package ledger.rates;

public final class Interest {
    private Interest() {}

    /** The rate is in hundredths of a percent. */
    public static long compound(long principal, int rate, int years) {
        long total = principal;
        for (int year = 0; year < years; year++) {
            total += total * rate / 10_000;
        }
        return total;
    }

    public static String band(int rate) {
        if (rate < 0) {
            throw new IllegalArgumentException("a rate cannot be negative");
        }
        return rate < 300 ? "low" : "high";
    }

    public static String describe(int rate) {
        String digits = String.format("%d.%02d", rate / 100, rate % 100);
        return digits + "% a year";
    }
}
