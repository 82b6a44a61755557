package shop;

public class Memo {
    private String text;
    private String reader;

    public Memo() {}

    public Memo(String reader) {
        this.reader = reader;
    }

    public void setText(String text) {
        this.text = text;
    }

    public String getText() {
        return text;
    }

    public String getReader() {
        return reader;
    }
}
