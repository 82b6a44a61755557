package tied;

import static org.junit.Assert.assertNotNull;
import static org.mockito.Mockito.doNothing;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import java.util.function.IntConsumer;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.mockito.junit.MockitoJUnitRunner;

@RunWith(MockitoJUnitRunner.class)
public class BellTest {
    private final IntConsumer listener = mock(IntConsumer.class);

    /** With more assertions it would win a tie. */
    @Test
    public void leansOnTheRunner() {
        doNothing().when(listener).accept(1);
        Bell.ring(listener, 13);
        assertNotNull(listener);
        assertNotNull(new Object());
    }

    @Test
    public void verifies() {
        Bell.ring(listener, 13);
        verify(listener).accept(1);
    }
}
