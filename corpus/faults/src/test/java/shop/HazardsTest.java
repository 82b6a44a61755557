package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class HazardsTest {
    @Test
    void countsDigits() {
        assertEquals(3, Hazards.digits(123));
    }

    @Test
    void opens() throws InterruptedException {
        CountDownLatch gate = new CountDownLatch(1);
        Hazards.open(gate);
        gate.await();
    }

    @Test
    void goesOn() {
        Hazards.require(true);
    }

    @Test
    void makesATable() {
        assertEquals(1, Hazards.table(20_000).length);
    }

    /** Fails every fourth time, in whichever JVM. */
    @Test
    void isFlaky() throws IOException {
        Hazards.onlyFlaky(1);
        int runs = 1;
        while (!new File("target/run-" + runs).createNewFile()) {
            runs++;
        }
        assertTrue(runs % 4 != 0);
    }

    @Test
    void fails() {
        assertEquals(2, Hazards.onlyFailing(1));
    }
}
