package depot;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.argThat;
import static org.mockito.Mockito.doNothing;
import static org.mockito.Mockito.verify;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.mockito.ArgumentCaptor;
import org.mockito.InjectMocks;
import org.mockito.Mock;
import org.mockito.junit.jupiter.MockitoExtension;

/** Findings are marked as in {@link ShelfTest}. */
@ExtendWith(MockitoExtension.class)
class DispatcherTest {
    @Mock
    private Dispatcher.Courier courier;

    @InjectMocks
    private Dispatcher dispatcher;

    @Test
    void capturesEverything() {
        dispatcher.send("Ines", "1 Quay Street", 900);
        ArgumentCaptor<Dispatcher.Slip> slip = ArgumentCaptor.forClass(Dispatcher.Slip.class);
        verify(courier).collect(slip.capture());
        verify(courier).bill("Ines");
        assertEquals("1 Quay Street", slip.getValue().address());
        assertEquals(900, slip.getValue().grams());
    }

    @Test
    void matchesOneField() {
        doNothing().when(courier).bill(any());
        dispatcher.send("Ines", "1 Quay Street", 900); // finds unchecked-output depot.Dispatcher$Slip.grams grams()
        verify(courier).collect(argThat(slip -> slip.address().endsWith("Street")));
    }

    @Test
    void verifiesOneCall() {
        dispatcher.send("Ines", "1 Quay Street", 900); // finds unverified-effect
        verify(courier).collect(argThat(slip -> slip.grams() == 900 && slip.address().endsWith("Street")));
    }
}
