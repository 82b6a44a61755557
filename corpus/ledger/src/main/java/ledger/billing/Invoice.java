package ledger.billing;

public record Invoice(String customer, long net, long tax) {}
