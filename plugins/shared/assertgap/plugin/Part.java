package assertgap.plugin;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The artifacts that a plugin needs at run time. {@code plugins/publish} makes them. */
public enum Part {
    EXECUTABLE("assertgap", "exe"),
    AGENT("assertgap-agent", "jar");

    public static final String GROUP = "assertgap";

    private static final List<String> PLATFORMS =
            Arrays.asList("linux-x86_64", "linux-aarch_64", "osx-x86_64", "osx-aarch_64", "windows-x86_64");

    public final String artifact;
    public final String extension;

    Part(String artifact, String extension) {
        this.artifact = artifact;
        this.extension = extension;
    }

    /** The plugin's own, from its jar's manifest. */
    public static String version() {
        return Part.class.getPackage().getImplementationVersion();
    }

    /** The property that names a local file in its place. */
    public String property() {
        return "assertgap." + noun();
    }

    /** Empty for the agent, which runs anywhere. */
    public String classifier() throws Failure {
        if (this == AGENT) {
            return "";
        }
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        String platform = system.toLowerCase(Locale.ROOT).replace("mac os x", "osx").replaceAll("^windows.*", "windows")
                + "-" + processor.replace("amd64", "x86_64").replace("aarch64", "aarch_64");
        if (!PLATFORMS.contains(platform)) {
            throw new Failure("assertgap has no executable for " + system + " on " + processor + ", only for "
                    + String.join(", ", PLATFORMS) + ". Build one, and name it in the property " + property() + ".");
        }
        return platform;
    }

    /** In Gradle's notation. */
    public String coordinates() throws Failure {
        return String.join(":", GROUP, artifact, version(), classifier()).replaceAll(":$", "") + "@" + extension;
    }

    public File local(File file) throws Failure {
        if (!file.isFile()) {
            throw new Failure("The property " + property() + " names no file: " + file);
        }
        return file;
    }

    public Failure missing(String cause) throws Failure {
        return new Failure("Cannot get assertgap's " + noun() + ", " + coordinates()
                + ". Publish it to the repository that has the plugin, or name a local one in the property "
                + property() + ". " + cause);
    }

    private String noun() {
        return name().toLowerCase(Locale.ROOT);
    }
}
