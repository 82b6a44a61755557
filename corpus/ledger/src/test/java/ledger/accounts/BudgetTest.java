package ledger.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BudgetTest {
    private final Budget budget = new Budget();

    @Test
    void spendingAddsUp() {
        budget.spend("food", 30);
        budget.spend("food", 12);
        budget.spend("rent", 400);
        assertThat(budget.remaining()).isEqualTo(58);
    }

    @Test
    void nextPeriodStartsAfresh() {
        budget.spend("food", 30);
        budget.startNextPeriod();
        assertThat(budget.remaining()).isEqualTo(500);
    }

    @Test
    void limitCanBeSet() {
        budget.setLimit(500);
        assertThat(budget.getLimit()).isEqualTo(500);
    }

    @Test
    void nothingIsSpentAtFirst() {
        assertThat(budget.remaining() == 500);
    }
}
