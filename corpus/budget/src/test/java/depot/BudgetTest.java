package depot;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.BeforeClass;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

/** Without its budget, the agent would need several times the heap for the fixture, and for each test but the last. */
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class BudgetTest {
    private static final Belt SHARED_BELT = new Belt();
    private static final Store SHARED_STORE = new Store();

    @BeforeClass
    public static void warmUp() {
        for (int i = 0; i < 1_000_000; i++) {
            SHARED_BELT.advance();
        }
    }

    @Test
    public void dropsArrays() {
        Belt belt = new Belt();
        for (int i = 0; i < 10_000; i++) {
            belt.load(8_000);
            belt.advance();
        }
        assertEquals(10_000, belt.getMoved());
    }

    @Test
    public void dropsLongKeys() {
        Belt belt = new Belt();
        for (int i = 0; i < 10_000; i++) {
            belt.tag("x".repeat(20_000));
            belt.advance();
        }
        assertEquals(10_000, belt.getMoved());
    }

    @Test
    public void dropsObjectsOfASharedQueue() {
        for (int i = 0; i < 1_000_000; i++) {
            SHARED_BELT.advance();
        }
        assertEquals(2_000_000, SHARED_BELT.getMoved());
    }

    @Test
    public void fillsASharedStore() {
        for (int i = 0; i < 2_000; i++) {
            SHARED_STORE.add(8_000);
        }
        assertEquals(2_000, SHARED_STORE.size());
    }

    @Test
    public void takesEveryPath() {
        Till till = new Till();
        int total = 0;
        for (int options = 0; options < 1 << 18; options++) {
            total += till.sell(options);
        }
        assertEquals(9 << 18, total);
    }

    @Test
    public void thenIsFollowedInFull() {
        Till till = new Till();
        till.sell(1);
        assertTrue(Till.getTakings() > 0);
    }
}
