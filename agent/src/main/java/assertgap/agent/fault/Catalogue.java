package assertgap.agent.fault;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.output.Json;
import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lists the instructions that could take a fault. {@code src/prove/faults} keeps those that it finds in the source,
 * so nothing here needs to know a compiler's idioms.
 */
public final class Catalogue {
    private static final String[] RELATIONS = {"==", "!=", "<", ">=", ">", "<="};
    private static final String[] OPERATORS = {"+", "-", "*", "/", "%"};
    private static final String[] BIT_OPERATORS = {"<<", ">>", ">>>", "&", "|", "^"};

    private final Json rows;
    private final Guards guards;
    private final String path;
    private final ClassNode type;
    private final MethodNode method;
    private int index;
    private int line;

    private Catalogue(Json rows, Guards guards, String path, ClassNode type, MethodNode method) {
        this.rows = rows;
        this.guards = guards;
        this.path = path;
        this.type = type;
        this.method = method;
    }

    /** Adds a row for each site of these files, whose paths are given by names like {@code shop/Cart.java}. */
    public static void list(Path folderOrJar, Map<String, String> paths, Json rows) throws IOException {
        if (Files.isRegularFile(folderOrJar)) {
            try (FileSystem jar = FileSystems.newFileSystem(folderOrJar, (ClassLoader) null)) {
                list(jar.getPath("/"), paths, rows);
            }
            return;
        }
        Set<String> packages = new TreeSet<>();
        for (String name : paths.keySet()) {
            packages.add(name.substring(0, name.lastIndexOf('/') + 1));
        }
        Guards guards = new Guards(folderOrJar);
        for (String folder : packages) {
            for (Path file : classFiles(folderOrJar.resolve(folder))) {
                ClassReader reader = new ClassReader(Files.readAllBytes(file));
                ClassNode header = new ClassNode();
                reader.accept(header, ClassReader.SKIP_CODE);
                String path = paths.get(folder + header.sourceFile);
                if (path != null) {
                    list(Schemata.read(reader), guards, path, rows);
                }
            }
        }
    }

    private static Set<Path> classFiles(Path folder) throws IOException {
        Set<Path> files = new TreeSet<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder, "*.class")) {
                for (Path file : listing) {
                    files.add(file);
                }
            }
        }
        return files;
    }

    private static void list(ClassNode type, Guards guards, String path, Json rows) throws IOException {
        for (MethodNode method : type.methods) {
            if ((method.access & ACC_BRIDGE) == 0) {
                new Catalogue(rows, guards, path, type, method).listMethod();
            }
        }
    }

    private void listMethod() throws IOException {
        // Until the object is initialised, its fields can be written and not read.
        int unbuilt = method.name.equals("<init>") ? 1 : 0;
        boolean isBuilt = unbuilt == 0;
        boolean isNew = !isBuilt;
        Set<String> written = new TreeSet<>();
        for (AbstractInsnNode instruction : method.instructions) {
            int opcode = instruction.getOpcode();
            if (instruction instanceof LineNumberNode) {
                line = ((LineNumberNode) instruction).line;
            } else if (opcode == NEW) {
                unbuilt++;
            } else if (opcode == INVOKESPECIAL && ((MethodInsnNode) instruction).name.equals("<init>")) {
                // After `this(…)` another constructor has written the fields.
                isNew &= isBuilt || unbuilt > 1 || !((MethodInsnNode) instruction).owner.equals(type.name);
                isBuilt |= --unbuilt == 0;
            } else if (opcode == PUTFIELD && isBuilt || opcode == PUTSTATIC && !method.name.equals("<clinit>")) {
                FieldInsnNode field = (FieldInsnNode) instruction;
                boolean isFirst = isNew && opcode == PUTFIELD && declares(field) && written.add(field.name);
                add(isFirst ? "FirstWrite" : "Write", field.owner.replace('/', '.') + "." + field.name, Replacement.zero(Type.getType(field.desc)).text);
            } else {
                listInstruction(instruction, opcode);
            }
            index += opcode < 0 ? 0 : 1;
        }
    }

    private boolean declares(FieldInsnNode field) {
        return field.owner.equals(type.name) && type.fields.stream().anyMatch(own -> own.name.equals(field.name));
    }

    private void listInstruction(AbstractInsnNode instruction, int opcode) throws IOException {
        int operation = Arithmetic.operationOf(opcode);
        if (instruction instanceof JumpInsnNode && opcode != GOTO && opcode != JSR) {
            int previous = instruction.getPrevious().getOpcode();
            boolean mayBeFlag = (opcode == IFEQ || opcode == IFNE) && (previous < LCMP || previous > DCMPG);
            add(mayBeFlag ? "Flag" : "Jump", RELATIONS[Schema.relationOf(opcode) - IFEQ], "");
        } else if (instruction instanceof MethodInsnNode) {
            listCall((MethodInsnNode) instruction);
        } else if (opcode >= IRETURN && opcode <= ARETURN) {
            List<String> texts = new ArrayList<>();
            for (Replacement replacement : Replacement.results(Type.getReturnType(method.desc))) {
                texts.add(replacement.precedes(instruction) ? "" : replacement.text);
            }
            add("Return", "", String.join("|", texts));
        } else if (opcode == IINC) {
            add("Step", ((IincInsnNode) instruction).incr < 0 ? "-" : "+", "");
        } else if (operation == INEG) {
            add("Negate", "", "");
        } else if (operation != NOP) {
            add("Math", operation < INEG ? OPERATORS[(operation - IADD) / 4] : BIT_OPERATORS[(operation - ISHL) / 2], "");
        }
    }

    private void listCall(MethodInsnNode call) throws IOException {
        Type result = Type.getReturnType(call.desc);
        String member = call.owner.replace('/', '.') + "." + call.name;
        Set<Role> roles = Library.rolesIn(call.owner, call.name);
        // What goes to a stream is a program's output.
        if (roles.contains(Role.LOGS) && !call.owner.startsWith("java/io/")) {
            add("Log", member, "");
        } else if (Guards.isForEffect(call)) {
            add(guards.isGuard(call) ? "Guard" : "Effect", member, "");
        } else if (call.owner.startsWith("java/util/") && roles.contains(Role.WRITES) && !roles.contains(Role.ADVANCES)) {
            add("Change", member, Replacement.zero(result).text);
        }
    }

    private void add(String shape, String detail, String text) {
        rows.row(path, type.name.replace('/', '.'), method.name, method.desc, index, line, shape, detail, text);
    }
}
