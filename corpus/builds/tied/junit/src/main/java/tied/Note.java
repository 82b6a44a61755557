package tied;

public class Note {
    private String text;

    public Note(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }
}
