package ledger.accounts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;

class AccountTest {
    private final Account account = new Account(100);

    @Test
    void depositRaisesTheBalance() {
        account.deposit(40);
        assertEquals(140, account.getBalance());
    }

    @Test
    void withdrawalLowersTheBalance() {
        account.withdraw(30);
        assertEquals(70, account.getBalance());
    }

    @Test
    void withdrawingTooMuchOverdraws() {
        account.withdraw(130);
        assertEquals(-30, account.getBalance());
    }

    @Test
    void statementListsEachMovement() {
        account.deposit(5);
        account.withdraw(8);
        assertEquals(97, account.getBalance());
        assertEquals(List.of("+5", "-8"), account.getStatement());
    }

    @Test
    void frozenAccountTakesNoMoney() {
        account.freeze();
        assertThrows(IllegalStateException.class, () -> account.deposit(1));
    }
}
