package shop;

import junit.framework.TestCase;

public class JUnit3Test extends TestCase {
    private final Counter counter = new Counter();

    @Override
    protected void setUp() {
        counter.reset();
    }

    public void testAdds() {
        counter.add(2);
        assertEquals(2, counter.count());
    }

    public void testFails() {
        assertEquals(1, counter.changes());
    }
}
