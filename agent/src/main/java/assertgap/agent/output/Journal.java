package assertgap.agent.output;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** This JVM's file of records, which {@code src/trace/record} reads. Each is written whole, so a kill loses no other. */
public final class Journal {
    private final Path folder;
    /** Not a channel, which a test's interrupt would close. */
    private final OutputStream file;
    private boolean broken;

    public Journal(Path folder) throws IOException {
        this.folder = folder;
        file = new FileOutputStream(Files.createTempFile(folder, "jvm", ".records").toFile());
    }

    public synchronized void write(Json record) {
        try {
            if (!broken) {
                file.write(record.toString().getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException cause) {
            broken = true;
            System.err.println("assertgap: cannot write the trace: " + cause);
        }
    }

    public void uninstrumented(String name, Throwable cause) {
        write(new Json().open("uninstrumented").field("name", name).field("cause", cause.toString()).close());
    }

    public void compiled(String path, long millis) {
        write(new Json().open("compiled").field("path", path).field("millis", millis).close());
    }

    /** True in just one of the build's JVMs, for each version of a folder or file. */
    public boolean claim(Path path) throws IOException {
        String version = path.toRealPath() + " " + Files.getLastModifiedTime(path);
        try {
            Files.createFile(folder.resolve(UUID.nameUUIDFromBytes(version.getBytes(StandardCharsets.UTF_8)) + ".claim"));
            return true;
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
    }
}
