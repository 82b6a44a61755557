package depot;

/** A line is marked if only a test that is past its budget could run it. */
public class Scale {
    private static int tare;
    private long grams;

    public static void calibrate(int amount) {
        tare = amount;
    }

    public long weigh(int parcels) {
        for (int parcel = 0; parcel < parcels; parcel++) {
            grams += 2;
            if (parcel == parcels - 1) {
                grams -= tare; // covered
            }
        }
        return grams; // covered
    }

    public synchronized String label(String unit) {
        try {
            String text = grams + unit.trim(); // covered
            return text; // not-run
        } catch (NullPointerException missing) {
            return new Sticker(missing.getMessage()).text; // covered
        }
    }

    private static final class Sticker {
        private static final String PREFIX = String.valueOf('#'); // covered
        final String text;

        Sticker(String text) {
            this.text = PREFIX + text; // covered
        }
    }
}
