package shop;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.Test;

class OfficeTest {
    private final Office.Ledger ledger = mock(Office.Ledger.class);
    private final Office office = new Office(ledger);

    @Test
    void charges() {
        String customer = "Ada";
        assertTrue(office.charge(customer, 3));
        verify(ledger).file(any());
    }

    @Test
    void chases() {
        assertTrue(office.chase("Ada"));
    }
}
