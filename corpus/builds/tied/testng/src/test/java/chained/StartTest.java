package chained;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.Test;

public class StartTest {
    @Test(groups = "start")
    public void inAGroup() {
        assertEquals(new Tally().count(), 0);
    }

    @Test
    public void isRedundant() {
        assertEquals(new Tally().count(), 0);
    }
}
