package assertgap.agent.instrument;

import assertgap.agent.program.SourceFile;
import assertgap.agent.program.Sources;
import java.io.File;
import java.lang.instrument.ClassFileTransformer;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/** Picks out the classes that were compiled from the project's own sources. */
public abstract class ProjectTransformer implements ClassFileTransformer {
    private final Sources sources;

    protected ProjectTransformer(Sources sources) {
        this.sources = sources;
    }

    /** Returns null to leave the class as it is. {@code location} is the folder or jar that it came from, or empty. */
    protected abstract byte[] rewrite(ClassReader reader, SourceFile source, ClassLoader loader, String location);

    /** The JVM swallows what a transformer throws. */
    protected abstract void failed(String className, Throwable cause);

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name == null || redefined != null || !sources.mayHold(name)) {
            return null;
        }
        try {
            ClassReader reader = new ClassReader(bytes);
            String location = locationOf(domain);
            SourceFile source = sourceOf(reader, sources, location);
            return source == null ? null : rewrite(reader, source, loader, location);
        } catch (RuntimeException | LinkageError | StackOverflowError cause) {
            failed(name.replace('/', '.'), cause);
            return null;
        }
    }

    /** Null for a class that is not the project's. */
    static SourceFile sourceOf(ClassReader reader, Sources sources, String location) {
        String[] fileName = {null};
        reader.accept(new ClassVisitor(Opcodes.ASM9) {
            @Override
            public void visitSource(String source, String debug) {
                fileName[0] = source;
            }
        }, ClassReader.SKIP_CODE);
        return sources.find(reader.getClassName(), fileName[0], location.replace(File.separatorChar, '/') + "/");
    }

    private static String locationOf(ProtectionDomain domain) {
        URL url = domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
        try {
            return url == null || !url.getProtocol().equals("file") ? "" : new File(url.toURI()).getPath();
        } catch (URISyntaxException | IllegalArgumentException unescaped) {
            return url.getPath();
        }
    }
}
