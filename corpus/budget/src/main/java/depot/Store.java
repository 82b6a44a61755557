package depot;

import java.util.ArrayList;
import java.util.List;

/** Keeps all that it is given. */
public class Store {
    private final List<byte[]> crates = new ArrayList<>();

    public void add(int bytes) {
        byte[] crate = new byte[bytes];
        crate[0] = 1;
        crates.add(crate);
    }

    public int size() {
        return crates.size();
    }
}
