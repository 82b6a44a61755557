package depot;

public class Till {
    private static long takings;
    private int sales;

    /** Each choice of options depends on other lines, and so needs a label of its own. */
    public int sell(int options) {
        int price = 0;
        if ((options & 1 << 0) != 0)
            price++;
        if ((options & 1 << 1) != 0)
            price++;
        if ((options & 1 << 2) != 0)
            price++;
        if ((options & 1 << 3) != 0)
            price++;
        if ((options & 1 << 4) != 0)
            price++;
        if ((options & 1 << 5) != 0)
            price++;
        if ((options & 1 << 6) != 0)
            price++;
        if ((options & 1 << 7) != 0)
            price++;
        if ((options & 1 << 8) != 0)
            price++;
        if ((options & 1 << 9) != 0)
            price++;
        if ((options & 1 << 10) != 0)
            price++;
        if ((options & 1 << 11) != 0)
            price++;
        if ((options & 1 << 12) != 0)
            price++;
        if ((options & 1 << 13) != 0)
            price++;
        if ((options & 1 << 14) != 0)
            price++;
        if ((options & 1 << 15) != 0)
            price++;
        if ((options & 1 << 16) != 0)
            price++;
        if ((options & 1 << 17) != 0)
            price++;
        takings += price;
        sales++;
        return price;
    }

    public static long getTakings() {
        return takings;
    }

    public int getSales() {
        return sales;
    }
}
