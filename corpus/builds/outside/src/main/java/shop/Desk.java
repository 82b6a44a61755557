package shop;

public class Desk {
    public interface Archive {
        Memo save(Memo memo);
    }

    private final Archive archive;

    public Desk(Archive archive) {
        this.archive = archive;
    }

    public boolean file(String text) {
        Memo memo = new Memo();
        memo.setText(text);
        return archive.save(memo) != null;
    }

    public boolean fileFor(String reader) {
        return archive.save(new Memo(
                reader)) != null;
    }
}
