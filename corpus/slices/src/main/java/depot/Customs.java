package depot;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.logging.Logger;

public class Customs {
    private static final Logger LOG = Logger.getLogger("customs");

    public boolean clear(String parcel, Closeable hatch, Consumer<String> register) throws IOException {
        try (hatch) {
            register.accept(parcel);
        }
        return true;
    }

    public void announce(int parcels) {
        String text = parcels + " cleared"; // needed
        LOG.info(text);
    }
}
