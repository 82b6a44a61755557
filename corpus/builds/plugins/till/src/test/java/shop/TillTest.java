package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class TillTest {
    @Test
    public void ringsOnce() {
        assertEquals(1, new Till().ring(3).changes());
    }
}
