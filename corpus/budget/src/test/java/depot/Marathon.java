package depot;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

/** For benchmarks/run.py, which has it run for minutes. Its name keeps Maven from running it. */
public class Marathon {
    @Test
    public void allocatesAndComputes() {
        int rounds = Integer.getInteger("rounds");
        Belt belt = new Belt();
        Till till = new Till();
        for (int i = 0; i < rounds; i++) {
            belt.load(100 + till.sell(i));
            belt.advance();
        }
        assertEquals(rounds, belt.getMoved());
    }
}
