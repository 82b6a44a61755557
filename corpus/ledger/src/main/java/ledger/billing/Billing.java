package ledger.billing;

/** Issues invoices, and tells the customer. */
public class Billing {
    private static final int TAX_PERCENT = 20;

    private final Invoices invoices;
    private final Postbox postbox;

    public Billing(Invoices invoices, Postbox postbox) {
        this.invoices = invoices;
        this.postbox = postbox;
    }

    public boolean bill(String customer, long net) {
        if (net == 0) {
            return false;
        }
        long tax = net * TAX_PERCENT / 100;
        invoices.save(new Invoice(customer, net, tax));
        postbox.send(customer, "Your invoice");
        return true;
    }
}
