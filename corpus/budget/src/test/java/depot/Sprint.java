package depot;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.BeforeClass;
import org.junit.Test;

/** It reads what its fixture set only once it is past its budget. Its name keeps it out of {@link BudgetTest}'s JVM. */
public class Sprint {
    @BeforeClass
    public static void calibrate() {
        Scale.calibrate(5);
    }

    @Test
    public void weighsMillions() {
        Scale scale = new Scale();
        assertEquals(199_999_995, scale.weigh(100_000_000));
        assertTrue(scale.label(null).endsWith("because \"unit\" is null"));
    }
}
