import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lists the types of the JDK and of a folder of jars, each followed by its methods, with tabs between the columns. It
 * reads class files, so it needs none of the jars' own dependencies, and sees annotations that reflection would not.
 */
public final class Api {
    private static final PrintStream OUT = new PrintStream(new BufferedOutputStream(System.out));

    public static void main(String[] folder) throws IOException {
        for (String module : List.of("base", "compiler", "desktop", "logging", "net.http", "sql")) {
            Path root = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("modules", "java." + module);
            list(root.resolve(module.equals("compiler") ? "javax" : "java"));
        }
        try (Stream<Path> jars = Files.list(Path.of(folder[0]))) {
            for (Path jar : jars.sorted().toList()) {
                try (FileSystem archive = FileSystems.newFileSystem(jar)) {
                    list(archive.getPath("/"));
                }
            }
        }
        OUT.flush();
    }

    private static void list(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.filter(path -> isWanted(path.toString())).toList()) {
                ClassNode type = new ClassNode();
                new ClassReader(Files.readAllBytes(path)).accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
                print(type);
            }
        }
    }

    private static boolean isWanted(String path) {
        boolean isAnonymous = path.matches(".*\\$\\d.*");
        return path.endsWith(".class") && !isAnonymous && Stream.of("/META-INF/", "/shaded/", "/repackaged/").noneMatch(path::contains);
    }

    private static void print(ClassNode type) {
        Stream<String> supertypes = Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream());
        boolean isAnnotation = (type.access & Opcodes.ACC_ANNOTATION) != 0;
        row(isAnnotation ? "annotation" : "type", type.name, supertypes.collect(Collectors.joining(" ")),
                names(type.visibleAnnotations, type.invisibleAnnotations), "");
        for (MethodNode method : type.methods) {
            if ((method.access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) != 0 && !isCovariantBridge(type, method)) {
                Stream<String> parameters = Stream.of(Type.getArgumentTypes(method.desc)).map(Type::getClassName);
                row(Modifier.toString(method.access & (Modifier.PUBLIC | Modifier.STATIC | Modifier.ABSTRACT)),
                        method.name.equals("<init>") ? "new" : method.name, parameters.collect(Collectors.joining(" ")),
                        names(method.visibleAnnotations, method.invisibleAnnotations),
                        Type.getReturnType(method.desc).getClassName());
            }
        }
    }

    private static boolean isCovariantBridge(ClassNode type, MethodNode method) {
        return (method.access & Opcodes.ACC_BRIDGE) != 0
                && type.methods.stream().anyMatch(other -> other.name.equals(method.name) && (other.access & Opcodes.ACC_BRIDGE) == 0);
    }

    private static String names(List<AnnotationNode> visible, List<AnnotationNode> invisible) {
        return Stream.of(visible, invisible).filter(Objects::nonNull).flatMap(List::stream)
                .map(annotation -> Type.getType(annotation.desc).getClassName()).collect(Collectors.joining(" "));
    }

    private static void row(String... columns) {
        OUT.println(String.join("\t", columns).replace('/', '.').replace('$', '.'));
    }
}
