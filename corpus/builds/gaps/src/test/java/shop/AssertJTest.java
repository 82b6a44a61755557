package shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class AssertJTest {
    @Test
    void addresses() {
        Parcel parcel = new Parcel();
        assertThat(parcel.address("Zo\u00eb")).isTrue();
    }

    @Test
    void startsWithNoStops() {
        assertThat(new Parcel().getStops().isEmpty());
    }

    @Test
    void startsInsured() {
        assertThat(new Parcel().isInsured());
    }

    @Test
    void startsOpen() {
        SoftAssertions softly = new SoftAssertions();
        softly.assertThat(new Parcel().getStage()).isEqualTo(Parcel.Stage.OPEN);
    }
}
