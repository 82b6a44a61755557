package ledger.billing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import org.junit.jupiter.api.Test;
import org.mockito.ArgumentCaptor;

class BillingTest {
    private final Invoices invoices = mock(Invoices.class);
    private final Postbox postbox = mock(Postbox.class);
    private final Billing billing = new Billing(invoices, postbox);

    @Test
    void savesAnInvoice() {
        assertTrue(billing.bill("c-17", 250));

        ArgumentCaptor<Invoice> saved = ArgumentCaptor.forClass(Invoice.class);
        verify(invoices).save(saved.capture());
        assertEquals("c-17", saved.getValue().customer());
        assertEquals(250, saved.getValue().net());
    }

    @Test
    void billsNothingForNothing() {
        assertFalse(billing.bill("c-17", 0));
        verifyNoInteractions(invoices);
    }
}
