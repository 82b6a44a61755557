package shop;

import junit.framework.TestCase;

public class JUnit3Test extends TestCase {
    public void testRoutes() {
        Parcel parcel = new Parcel();
        assertTrue(parcel.route("Oslo", "Rome"));
    }
}
