package shop;

public class Sign {
    public String text() {
        return "Open";
    }
}
