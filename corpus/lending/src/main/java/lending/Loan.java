package lending;

public class Loan {
    private static final int PERIOD = 14;

    private int dueDay;
    private int renewals;
    private boolean open = true;

    public Loan(int day) {
        dueDay = day + PERIOD;
    }

    public void renew() {
        dueDay += PERIOD;
        renewals++;
    }

    public void close(int day) {
        open = false;
    }

    public int getDueDay() {
        return dueDay;
    }

    public int getRenewals() {
        return renewals;
    }

    public boolean isOpen() {
        return open;
    }
}
