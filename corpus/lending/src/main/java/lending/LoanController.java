package lending;

import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class LoanController {
    private final LoanService service;

    public LoanController(LoanService service) {
        this.service = service;
    }

    @PostMapping("/loans/{book}")
    public Loan lend(@PathVariable String book, @RequestParam int day) {
        return service.lend(book, day);
    }

    @DeleteMapping("/loans/{book}")
    public Loan takeBack(@PathVariable String book, @RequestParam int day) {
        return service.takeBack(book, day);
    }
}
