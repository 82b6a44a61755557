package shop;

public class Sign {
    private String printed;
    private String sent;

    public boolean show(String word) {
        printed = word + System.lineSeparator();
        sent = word + "\n";
        return true;
    }

    public String getPrinted() {
        return printed;
    }

    public String getSent() {
        return sent;
    }
}
