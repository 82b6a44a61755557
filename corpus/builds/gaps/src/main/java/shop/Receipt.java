package shop;

public class Receipt {
    private final String customer;
    private final int cents;

    public Receipt(String customer, int cents) {
        this.customer = customer;
        this.cents = cents;
    }

    public String getCustomer() {
        return customer;
    }

    public int getCents() {
        return cents;
    }
}
