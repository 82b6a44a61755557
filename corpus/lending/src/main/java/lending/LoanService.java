package lending;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;

@Service
public class LoanService {
    private final Map<String, Loan> loans = new ConcurrentHashMap<>();

    public Loan lend(String book, int day) {
        Loan loan = new Loan(day);
        loans.put(book, loan);
        return loan;
    }

    public Loan takeBack(String book, int day) {
        Loan loan = loans.remove(book);
        loan.close(day);
        return loan;
    }
}
