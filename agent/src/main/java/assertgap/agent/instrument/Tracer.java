package assertgap.agent.instrument;

import assertgap.agent.output.Journal;
import assertgap.agent.program.Program;
import assertgap.agent.program.SourceFile;
import assertgap.agent.program.Sources;
import assertgap.agent.run.MockDetector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/** Instruments the project's classes as they load, and in the end describes those that never did. */
public final class Tracer extends ProjectTransformer {
    private final Sources sources;
    private final Journal journal;
    /** The folders and jars that production classes came from. */
    private final Set<String> locations = ConcurrentHashMap.newKeySet();

    public Tracer(Sources sources, Journal journal) {
        super(sources);
        this.sources = sources;
        this.journal = journal;
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        MockDetector.classLoaded(name, loader);
        return super.transform(loader, name, redefined, domain, bytes);
    }

    @Override
    protected byte[] rewrite(ClassReader reader, SourceFile source, ClassLoader loader, String location) {
        if (source.kind == SourceFile.Kind.PRODUCTION && !location.isEmpty()) {
            locations.add(location);
        }
        return ClassInstrumenter.instrument(reader, source, loader, journal);
    }

    @Override
    protected void failed(String className, Throwable cause) {
        journal.uninstrumented(className, cause);
    }

    /** Reads the places that classes were loaded from, and those where the build usually puts a module's classes. */
    public void describeUnloaded(Collection<String> usualFolders) {
        locations.addAll(usualFolders);
        for (String location : locations) {
            Path path = Paths.get(location);
            try {
                if (Files.isDirectory(path) && journal.claim(path)) {
                    describeAll(path, location);
                } else if (Files.isRegularFile(path) && journal.claim(path)) {
                    try (FileSystem jar = FileSystems.newFileSystem(path, (ClassLoader) null)) {
                        describeAll(jar.getPath("/"), location);
                    }
                }
            } catch (IOException | UncheckedIOException | IllegalArgumentException cause) {
                journal.uninstrumented(location, cause);
            }
        }
    }

    private void describeAll(Path root, String location) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : (Iterable<Path>) files::iterator) {
                String name = root.relativize(file).toString().replace('\\', '/');
                if (name.endsWith(".class") && sources.mayHold(name) && Program.find(name.replaceFirst("\\.class$", "")) == null) {
                    describe(new ClassReader(Files.readAllBytes(file)), location);
                }
            }
        }
    }

    private void describe(ClassReader reader, String location) {
        SourceFile source = sourceOf(reader, sources, location);
        if (source != null && source.kind == SourceFile.Kind.PRODUCTION) {
            ClassInstrumenter.describe(reader, source, journal);
        }
    }
}
