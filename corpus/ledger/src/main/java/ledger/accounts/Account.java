package ledger.accounts;

import java.util.ArrayList;
import java.util.List;

/** A current account, which may be overdrawn at a fee. */
public class Account {
    private static final long OVERDRAFT_FEE = 25;

    private final List<String> statement = new ArrayList<>();
    private long balance;
    private long fees;
    private boolean frozen;

    public Account(long opening) {
        balance = opening;
    }

    public void deposit(long amount) {
        requireOpen();
        balance += amount;
        statement.add("+" + amount);
    }

    public void withdraw(long amount) {
        requireOpen();
        if (amount > balance) {
            fees += OVERDRAFT_FEE;
        }
        balance -= amount;
        statement.add("-" + amount);
    }

    public void freeze() {
        frozen = true;
    }

    public long getBalance() {
        return balance;
    }

    public long getFees() {
        return fees;
    }

    public List<String> getStatement() {
        return List.copyOf(statement);
    }

    private void requireOpen() {
        if (frozen) {
            throw new IllegalStateException("the account is frozen");
        }
    }
}
