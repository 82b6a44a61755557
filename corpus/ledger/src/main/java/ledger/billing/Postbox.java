package ledger.billing;

public interface Postbox {
    void send(String customer, String subject);
}
