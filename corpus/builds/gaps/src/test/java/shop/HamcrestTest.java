package shop;

import static org.hamcrest.CoreMatchers.is;
import static org.hamcrest.MatcherAssert.assertThat;

import org.junit.jupiter.api.Test;

class HamcrestTest {
    @Test
    void attempts() {
        Parcel parcel = new Parcel();
        assertThat(parcel.attempt(), is(true));
    }
}
