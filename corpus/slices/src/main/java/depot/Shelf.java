package depot;

import java.util.ArrayList;
import java.util.List;

public class Shelf {
    private final List<String> parcels = new ArrayList<>();
    private final Scale scale = new Scale();
    private String owner = "depot";
    private boolean locked;
    private int lookups;

    public void store(String parcel, int grams) {
        if (!locked) {
            parcels.add(parcel);
            scale.add(grams);
        }
    }

    public void lock() {
        locked = true;
    }

    public void setOwner(String owner) {
        this.owner = owner;
    }

    public boolean holds(String parcel) {
        lookups++;
        return parcels.contains(parcel);
    }

    public List<String> getParcels() {
        return parcels;
    }

    public Scale getScale() {
        return scale;
    }

    public String getOwner() {
        return owner;
    }

    public boolean isLocked() {
        return locked;
    }

    public static class Scale {
        private int grams;

        void add(int more) {
            grams += more;
        }

        public int getGrams() {
            return grams;
        }
    }
}
