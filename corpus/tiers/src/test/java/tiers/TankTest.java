package tiers;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class TankTest {
    @Test
    void runsEverything() {
        Tank tank = new Tank();
        tank.fill(5);
        System.out.println(tank.getLevel() + tank.getFills() + Tank.fee(5) + Tank.fee(50));
    }

    @Test
    void checksTheLevel() {
        Tank tank = new Tank();
        tank.fill(5);
        assertEquals(5, tank.getLevel());
    }

    @Test
    void checksAllOfTheState() {
        Tank tank = new Tank();
        tank.fill(5);
        assertEquals(5, tank.getLevel());
        assertEquals(1, tank.getFills());
    }

    @Test
    void checksBothFees() {
        assertEquals(3, Tank.fee(5));
        assertEquals(1, Tank.fee(50));
    }

    @Test
    void checksTheBoundary() {
        assertEquals(1, Tank.fee(10));
    }

    @Test
    void checksTheEnvironment() {
        assertNotNull(System.getProperty("java.home"));
    }

    @Test
    @Disabled
    void checksLater() {}
}
