package shop;

public class Office {
    public interface Ledger {
        void file(Receipt receipt);

        void remind(String customer, int days);
    }

    private final Ledger ledger;

    public Office(Ledger ledger) {
        this.ledger = ledger;
    }

    public boolean charge(String customer, int euros) {
        ledger.file(new Receipt(customer, euros * 100));
        return true;
    }

    public boolean chase(String customer) {
        ledger.remind(customer, 14);
        return true;
    }
}
