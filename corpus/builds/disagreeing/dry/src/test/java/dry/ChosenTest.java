package dry;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.Test;

public class ChosenTest {
    @Test
    public void chosen() {
        assertEquals("ab".length(), 2);
    }

    @Test
    public void passedOver() {
        assertEquals("ab".length(), 3);
    }
}
