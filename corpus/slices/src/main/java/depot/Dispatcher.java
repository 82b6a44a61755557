package depot;

public class Dispatcher {
    public record Slip(String address, int grams, long printedAt, String depot) {}

    public interface Courier {
        void collect(Slip slip);

        void bill(String customer);
    }

    private final Courier courier;

    public Dispatcher(Courier courier) {
        this.courier = courier;
    }

    public void send(String customer, String address, int grams) {
        Slip slip = new Slip(address, grams, System.nanoTime(), "central");
        courier.collect(slip);
        courier.bill(customer);
    }
}
