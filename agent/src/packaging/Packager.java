import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Packs the agent and ASM into one jar. ASM moves to another package, so that a project's own copy is undisturbed. */
public final class Packager {
    private static final Remapper RELOCATION = new Remapper(Opcodes.ASM9) {
        @Override
        public String map(String name) {
            return name.replace("org/objectweb/asm/", "assertgap/agent/asm/");
        }
    };

    private Packager() {}

    /** Takes the jar to write, the other name that it may be given, and then the folders and jars to put in it. */
    public static void main(String[] arguments) throws IOException {
        Path output = Paths.get(arguments[0]);
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(output), manifest(output, arguments[1]))) {
            // Every test JVM loads these classes, and none should spend time inflating them.
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (int index = 2; index < arguments.length; index++) {
                Path input = Paths.get(arguments[index]);
                if (Files.isDirectory(input)) {
                    addAll(jar, input);
                    continue;
                }
                try (FileSystem library = FileSystems.newFileSystem(input, (ClassLoader) null)) {
                    addAll(jar, library.getPath("/"));
                }
            }
        }
    }

    private static Manifest manifest(Path output, String otherName) {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.putValue("Manifest-Version", "1.0");
        attributes.putValue("Premain-Class", "assertgap.agent.Agent");
        attributes.putValue("Can-Retransform-Classes", "true");
        // Only the boot class path is visible from every class loader.
        attributes.putValue("Boot-Class-Path", output.getFileName() + " " + otherName);
        return manifest;
    }

    private static void addAll(JarOutputStream jar, Path root) throws IOException {
        try (Stream<Path> walk = Files.walk(root)) {
            for (Path file : walk.filter(Files::isRegularFile).sorted().toArray(Path[]::new)) {
                String name = root.relativize(file).toString().replace('\\', '/');
                if (name.startsWith("assertgap/") || name.startsWith("org/objectweb/")) {
                    byte[] bytes = Files.readAllBytes(file);
                    jar.putNextEntry(new ZipEntry(RELOCATION.map(name)));
                    jar.write(name.endsWith(".class") ? relocate(bytes) : bytes);
                }
            }
        }
    }

    private static byte[] relocate(byte[] bytes) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(bytes).accept(new ClassRemapper(writer, RELOCATION), 0);
        return writer.toByteArray();
    }
}
