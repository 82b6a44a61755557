package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.Mockito.mock;

import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void adds(int price) {
        Cart cart = new Cart();
        cart.add("tea", price);
        assertEquals(price, cart.total());
        assertTrue(cart.has("tea"));
    }

    @Test
    void confirms() {
        Cart.Mailer mailer = mock(Cart.Mailer.class);
        new Cart().confirm(mailer);
    }

    @Nested
    class Helpers {
        private int factor;

        @RegisterExtension
        final BeforeEachCallback configured =
                context -> factor = Integer.parseInt(context.getConfigurationParameter("shop.factor").get());

        @Test
        void halves() {
            assertEquals(-15.0, Cart.half(10, factor));
        }

        @Test
        void seesWhatTheBuildSets() {
            assertEquals("CornerEly", Cart.sign());
        }
    }
}
