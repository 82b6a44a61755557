package tiers;

public class Tank {
    private int level;
    private int fills;

    public void fill(int litres) {
        level += litres;
        fills++;
    }

    public int getLevel() {
        return level;
    }

    public int getFills() {
        return fills;
    }

    public static int fee(int litres) {
        if (litres < 10) {
            return 3;
        }
        return 1;
    }
}
