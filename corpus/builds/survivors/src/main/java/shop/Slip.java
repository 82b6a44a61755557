package shop;

import java.io.File;
import java.io.IOException;

public class Slip {
    private final String cashier;
    private final int total;

    Slip(String cashier, int total) {
        this.cashier = cashier;
        this.total = total;
    }

    public String getCashier() {
        return cashier;
    }

    public int getTotal() {
        return total;
    }

    /** It is named like a getter, and must never be called to see what it gives. */
    public boolean isFiled() {
        try {
            return new File(System.getenv("SLIP_FILE")).createNewFile();
        } catch (IOException refused) {
            return false;
        }
    }
}
