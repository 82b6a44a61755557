import java.nio.file.Path;
import javax.tools.SimpleJavaFileObject;

/** The text of a file, which may differ from what is saved, and whose public classes may have any name. */
final class Source extends SimpleJavaFileObject {
    final String text;

    Source(Path path, String text) {
        super(path.toUri(), Kind.SOURCE);
        this.text = text;
    }

    @Override
    public CharSequence getCharContent(boolean ignoresErrors) {
        return text;
    }

    @Override
    public boolean isNameCompatible(String name, Kind kind) {
        return !name.endsWith("-info");
    }
}
