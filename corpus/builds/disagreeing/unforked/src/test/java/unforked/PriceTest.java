package unforked;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PriceTest {
    @Test
    public void doubles() {
        assertEquals(4, Price.twice(2));
    }
}
