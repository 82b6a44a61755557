package assertgap.plugin;

import java.io.File;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** What a build says of itself, or a part of that: an XML element for {@code src/project/declared/description.rs}. */
public final class Description implements Serializable {
    private static final long serialVersionUID = 1;

    private final String name;
    private final String text;
    private final ArrayList<Description> children = new ArrayList<>();

    public Description(String name, String text) {
        this.name = name;
        this.text = text;
    }

    public Description(String name) {
        this(name, "");
    }

    /** The launcher is the program and the options that start this build again. */
    public static Description ofBuild(File agent, List<String> launcher) {
        File java = new File(System.getProperty("java.home"), "bin/java");
        return new Description("build").add("version", 1).add("agent", agent).add("java", java).addAll("launcher", launcher);
    }

    /** The output is the folder below which the build writes, and so the place of generated sources. */
    public static Description ofModule(String id, File folder, File output) {
        return new Description("module").add("id", id).add("folder", folder).add("output", output);
    }

    public Description add(Description child) {
        children.add(child);
        return this;
    }

    public Description add(String childName, Object value) {
        return add(new Description(childName, value.toString()));
    }

    public Description addAll(String childName, Collection<?> values) {
        values.forEach(value -> add(childName, value));
        return this;
    }

    void write(XMLStreamWriter writer) throws XMLStreamException {
        writer.writeStartElement(name);
        writer.writeCharacters(text);
        for (Description child : children) {
            child.write(writer);
        }
        writer.writeEndElement();
    }
}
