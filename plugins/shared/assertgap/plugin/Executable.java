package assertgap.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Starts assertgap in a build's folder, with the build's description. */
public final class Executable {
    private final File program;
    private final File folder;
    private final Supplier<Description> description;

    public Executable(File program, File folder, Supplier<Description> description) throws Failure {
        // Repositories keep no permissions.
        if (!program.canExecute() && !program.setExecutable(true, false)) {
            throw new Failure("Cannot make " + program + " executable. Copy it elsewhere, and name the copy in the property "
                    + Part.EXECUTABLE.property() + ".");
        }
        this.program = program;
        this.folder = folder;
        this.description = description;
    }

    /** Gives {@code log} the lines of stderr, and those of stdout if {@code output} is null. Returns the exit status. */
    int run(List<String> arguments, Path output, Consumer<String> log) throws IOException, Failure {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, program.getPath());
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder).redirectErrorStream(output == null);
        if (output != null) {
            builder.redirectOutput(output.toFile());
        }
        Path described = Files.createTempFile("assertgap-build", ".xml");
        try {
            describe(described);
            builder.environment().put("ASSERTGAP_BUILD", described.toString());
            builder.environment().put("NO_COLOR", "1");
            return await(builder.start(), output == null, log);
        } finally {
            Files.delete(described);
        }
    }

    private void describe(Path file) throws IOException {
        try (Writer text = Files.newBufferedWriter(file)) {
            XMLStreamWriter writer = XMLOutputFactory.newInstance().createXMLStreamWriter(text);
            description.get().write(writer);
            writer.flush();
        } catch (XMLStreamException cause) {
            throw new IOException(cause);
        }
    }

    /** Reads in another thread, since a read cannot be interrupted and a cancelled build must stop the process. */
    private static int await(Process process, boolean isMerged, Consumer<String> log) throws IOException, Failure {
        process.getOutputStream().close();
        BlockingQueue<Optional<String>> lines = new LinkedBlockingQueue<>();
        new Thread(() -> read(isMerged ? process.getInputStream() : process.getErrorStream(), lines), "assertgap").start();
        try {
            for (Optional<String> line = lines.take(); line.isPresent(); line = lines.take()) {
                log.accept(line.get());
            }
            return process.waitFor();
        } catch (InterruptedException cause) {
            Thread.currentThread().interrupt();
            throw new Failure("assertgap was interrupted.");
        } finally {
            process.destroy();
        }
    }

    private static void read(InputStream stream, BlockingQueue<Optional<String>> lines) {
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
            for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                lines.add(Optional.of(line));
            }
        } catch (IOException cause) {
            lines.add(Optional.of("Cannot read assertgap's output: " + cause.getMessage()));
        } finally {
            lines.add(Optional.empty());
        }
    }
}
