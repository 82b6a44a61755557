package shop;

import static org.testng.Assert.assertTrue;

import org.junit.jupiter.api.Test;

class TestNgStyleTest {
    @Test
    void sorts() {
        Parcel parcel = new Parcel();
        assertTrue(parcel.sort());
    }
}
