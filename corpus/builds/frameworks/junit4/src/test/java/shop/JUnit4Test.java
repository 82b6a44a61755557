package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeTrue;

import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class JUnit4Test {
    private final Counter counter = new Counter();
    private final int amount;

    public JUnit4Test(int amount) {
        this.amount = amount;
        counter.reset();
    }

    @Parameterized.Parameters(name = "by {0}")
    public static Object[] amounts() {
        return new Object[] {0, 2};
    }

    @Test
    public void adds() {
        counter.add(amount);
        assertEquals(amount, counter.count());
    }

    @Test
    public void failsOnce() {
        assertEquals(amount, counter.changes());
    }

    @Test
    @Ignore
    public void skipsByAnnotation() {}

    @Test
    public void skipsByAssumption() {
        assumeTrue(false);
    }
}
