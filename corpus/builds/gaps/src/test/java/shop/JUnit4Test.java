package shop;

import org.junit.Assert;
import org.junit.Test;

public class JUnit4Test {
	@Test
	public void rushes() {
		Parcel parcel = new Parcel();
		Assert.assertTrue(parcel.rush());
	}
}
