package shop;

import static org.testng.Assert.assertEquals;

import org.testng.SkipException;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class TestNg7Test {
    private Counter counter;

    @BeforeMethod
    public void open() {
        counter = new Counter();
        counter.reset();
    }

    @DataProvider
    public Object[][] amounts() {
        return new Object[][] {{1}, {2}};
    }

    @Test(dataProvider = "amounts")
    public void adds(int amount) {
        counter.add(amount);
        assertEquals(counter.count(), amount);
    }

    @Test
    public void fails() {
        assertEquals(counter.changes(), 1);
    }

    @Test
    public void skips() {
        throw new SkipException("not today");
    }
}
