package assertgap.agent.worker;

import assertgap.agent.program.Sources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Loads the project's classes anew, with statics that no test has touched. Libraries stay as they are, and warm. */
final class FreshLoader extends ClassLoader {
    /** By name. Empty for a library's class. */
    private static final Map<String, Optional<ClassFile>> FILES = new ConcurrentHashMap<>();

    private final Sources sources;

    static {
        registerAsParallelCapable();
    }

    FreshLoader(Sources sources) {
        super(getSystemClassLoader());
        this.sources = sources;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            if (!FILES.containsKey(name)) {
                FILES.put(name, Optional.ofNullable(read(name)));
            }
            ClassFile file = FILES.get(name).orElse(null);
            if (file == null) {
                return getParent().loadClass(name);
            }
            return defineClass(name, file.bytes, 0, file.bytes.length, new ProtectionDomain(file.source, null, this, null));
        }
    }

    /** The project's are the classes in folders, whichever tool wrote them, and those in jars that it has the source of. */
    private ClassFile read(String name) throws ClassNotFoundException {
        String internal = name.replace('.', '/');
        URL url = name.startsWith("java.") ? null : getParent().getResource(internal + ".class");
        if (url == null || !url.getProtocol().equals("file") && !sources.mayHold(internal)) {
            return null;
        }
        try (InputStream input = url.openStream()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] buffer = new byte[8192];
            for (int length; (length = input.read(buffer)) > 0; ) {
                bytes.write(buffer, 0, length);
            }
            String address = url.toString();
            for (int depth = internal.split("/").length; depth > 0; depth--) {
                address = address.substring(0, address.lastIndexOf('/'));
            }
            boolean isInJar = address.startsWith("jar:");
            URL location = URI.create(isInJar ? address.substring(4, address.length() - 1) : address + "/").toURL();
            return isInJar && !hasSource(bytes.toByteArray()) ? null : new ClassFile(bytes.toByteArray(), location);
        } catch (IOException | IllegalArgumentException cause) {
            throw new ClassNotFoundException(name, cause);
        }
    }

    private boolean hasSource(byte[] bytes) {
        ClassNode header = new ClassNode();
        new ClassReader(bytes).accept(header, ClassReader.SKIP_CODE);
        return sources.find(header.name, header.sourceFile, "") != null;
    }

    private static final class ClassFile {
        final byte[] bytes;
        final CodeSource source;

        ClassFile(byte[] bytes, URL location) {
            this.bytes = bytes;
            this.source = new CodeSource(location, (Certificate[]) null);
        }
    }
}
