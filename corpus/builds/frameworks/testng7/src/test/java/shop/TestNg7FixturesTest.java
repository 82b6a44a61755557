package shop;

import static org.testng.Assert.assertEquals;

import org.testng.annotations.AfterMethod;
import org.testng.annotations.Test;

public class TestNg7FixturesTest {
    private final Counter counter = new Counter();

    @AfterMethod
    public void isEmpty() {
        assertEquals(counter.count(), 0);
    }

    @Test
    public void failsAfterwards() {
        counter.add(1);
    }
}
