package chained;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.Test;

public class ChainTest {
    @Test
    public void starts() {
        assertEquals(new Tally().count(), 0);
    }

    @Test(dependsOnMethods = "starts", dependsOnGroups = "start")
    public void adds() {
        Tally tally = new Tally();
        assertEquals(tally.count(), 0);
        tally.add(2);
        assertEquals(tally.count(), 2);
    }
}
