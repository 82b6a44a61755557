package lending;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LoanTest {
    @Test
    void renewingAddsTwoWeeks() {
        Loan loan = new Loan(1);
        loan.renew();
        assertThat(loan.getDueDay()).isEqualTo(29);
    }
}
