package lending;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.delete;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.test.web.servlet.MockMvc;

@SpringBootTest
@AutoConfigureMockMvc
class LoanControllerTest {
    @Autowired
    private MockMvc mvc;

    @Test
    void aBookIsLentForTwoWeeks() throws Exception {
        mvc.perform(post("/loans/emma?day=1")).andExpect(jsonPath("$.dueDay").value(15));
    }

    @Test
    void aBookComesBack() throws Exception {
        mvc.perform(post("/loans/ulysses?day=1"));
        mvc.perform(delete("/loans/ulysses?day=3")).andExpect(status().isOk());
    }
}
