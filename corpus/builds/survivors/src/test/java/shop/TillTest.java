package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotNull;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class TillTest {
    private final Till till = new Till();

    @Test
    public void scans() {
        till.scan("tea", 300);
        assertEquals(300, till.cents());
        assertFalse(till.isLarge());
    }

    @Test
    public void closes() {
        till.scan("tea", 300);
        assertNotNull(till.close("Ada"));
    }

    @Test
    public void chargesAFare() {
        int fare = till.fare(3);
        assertTrue(fare > 0);
    }

    @Test
    public void hasAHeader() {
        String header = till.header();
        assertTrue(header.startsWith("<b>"));
    }
}
