package shop;

import java.util.ArrayList;
import java.util.List;

public class Till {
    private final List<String> items = new ArrayList<>();
    private int cents;
    private int scans;

    public int scan(String item, int price) {
        items.add(item);
        cents += price;
        scans = scans + 1;
        return items.size();
    }

    public Slip close(String cashier) {
        return new Slip(cashier, cents + tax());
    }

    public boolean isLarge() {
        return cents > 1000;
    }

    public int fare(int zones) {
        return 200 + zones;
    }

    public String header() {
        StringBuilder header = new StringBuilder("<b>\"Thanks\" & ```farewell```</b>");
        for (int row = 0; row < 9; row++) {
            header.append("------------------------------");
        }
        return header.toString();
    }

    public void empty() {
        items.clear();
    }

    public int cents() {
        return cents;
    }

    public int scans() {
        return scans;
    }

    private int tax() {
        return cents / 10;
    }
}
