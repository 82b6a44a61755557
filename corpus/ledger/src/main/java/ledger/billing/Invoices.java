package ledger.billing;

public interface Invoices {
    void save(Invoice invoice);
}
