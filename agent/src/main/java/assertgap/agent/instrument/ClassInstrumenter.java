package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.output.Journal;
import assertgap.agent.program.Accessor;
import assertgap.agent.program.ClassInfo;
import assertgap.agent.program.Library;
import assertgap.agent.program.Line;
import assertgap.agent.program.MethodInfo;
import assertgap.agent.program.Program;
import assertgap.agent.program.Role;
import assertgap.agent.program.SourceFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Instruments a class without changing its shape. A method that grows too large gets plain coverage, or nothing. */
public final class ClassInstrumenter {
    /** What a method gets, from the largest to the smallest. */
    private enum Depth {
        /** Followed code, and a {@link PlainCopy}. */
        BOTH,
        FOLLOWED,
        COVERED,
        UNTOUCHED
    }

    private final ClassNode type = new ClassNode();
    private final SourceFile source;
    private final List<Code> codes = new ArrayList<>();
    private final ClassPoints points;

    private ClassInstrumenter(ClassReader reader, SourceFile source) {
        this.source = source;
        reader.accept(type, ClassReader.EXPAND_FRAMES);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0 && !method.name.startsWith("$jacoco")) {
                codes.add(new Code(type.name, method));
            }
        }
        points = new ClassPoints(type, source, codes);
    }

    public static byte[] instrument(ClassReader reader, SourceFile source, ClassLoader loader, Journal journal) {
        Map<String, Depth> depths = new HashMap<>();
        Depth usual = Depth.BOTH;
        while (true) {
            ClassInstrumenter attempt = new ClassInstrumenter(reader, source);
            try {
                byte[] bytes = attempt.rewrite(reader, loader, depths, usual);
                attempt.describe(journal);
                // An initialiser of that size fills tables, before any test has a value for it to read.
                depths.forEach((method, depth) -> {
                    if (depth == Depth.UNTOUCHED && !method.startsWith("<clinit>")) {
                        journal.uninstrumented(reader.getClassName().replace('/', '.') + '.' + method, new IllegalStateException("it is too large"));
                    }
                });
                return bytes;
            } catch (MethodTooLargeException overflow) {
                String method = overflow.getMethodName() + overflow.getDescriptor();
                Depth tried = depths.getOrDefault(method, usual);
                if (tried == Depth.UNTOUCHED) {
                    throw overflow;
                }
                depths.put(method, Depth.values()[tried.ordinal() + 1]);
            } catch (ClassTooLargeException overflow) {
                // Each hook names its line or its call by a constant.
                if (usual == Depth.COVERED) {
                    throw overflow;
                }
                usual = Depth.values()[usual.ordinal() + 1];
            }
        }
    }

    /** Reports the lines of a class that no test loaded. */
    static void describe(ClassReader reader, SourceFile source, Journal journal) {
        new ClassInstrumenter(reader, source).describe(journal);
    }

    private void describe(Journal journal) {
        if (source.kind == SourceFile.Kind.PRODUCTION) {
            journal.write(points.describe());
        }
    }

    private byte[] rewrite(ClassReader reader, ClassLoader loader, Map<String, Depth> depths, Depth usual) {
        ClassInfo owner = describeClass(loader);
        List<MethodInfo> infos = new ArrayList<>();
        for (Code code : codes) {
            infos.add(describeMethod(owner, code));
        }
        for (int i = 0; i < codes.size(); i++) {
            Code code = codes.get(i);
            Depth depth = depths.getOrDefault(code.method.name + code.method.desc, usual);
            if (!code.isAncient && depth.compareTo(Depth.FOLLOWED) <= 0) {
                new MethodInstrumenter(code, infos.get(i), points, depth == Depth.BOTH).instrument((type.version & 0xFFFF) >= V1_6);
            } else if (depth != Depth.UNTOUCHED) {
                cover(code, infos.get(i));
            }
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        // ASM's limits guard against hostile classes, and a large class of the project's own passes them.
        writer.setComputeLimits(Integer.MAX_VALUE, Long.MAX_VALUE);
        type.accept(writer);
        byte[] bytes = writer.toByteArray();
        Program.add(owner);
        return bytes;
    }

    private ClassInfo describeClass(ClassLoader loader) {
        List<String> supertypes = new ArrayList<>(type.interfaces);
        supertypes.add(type.superName);
        ClassInfo owner = new ClassInfo(type.name, source, supertypes, loader);
        type.fields.forEach(field -> owner.declare(field.name, (field.access & ACC_SYNTHETIC) != 0, (field.access & ACC_VOLATILE) != 0));
        return owner;
    }

    private MethodInfo describeMethod(ClassInfo owner, Code code) {
        MethodNode method = code.method;
        boolean buildsRecord = "java/lang/Record".equals(type.superName) && method.name.equals("<init>");
        int parameters = Type.getArgumentTypes(method.desc).length;
        MethodInfo info = new MethodInfo(owner, method.name, method.desc, parameters, points.methodPoint(code),
                buildsRecord || !points.isWritten(method), Accessor.isPlainSetter(method));
        for (int i = 0; info.isTest && i < code.blocks.size(); i++) {
            for (AbstractInsnNode instruction : code.blocks.get(i).instructions) {
                if (isAssertion(instruction)) {
                    owner.assertionsOf(info.enclosing).add(points.assertionLine(code.lineOf(instruction)));
                }
            }
        }
        return info;
    }

    private boolean isAssertion(AbstractInsnNode instruction) {
        if (!(instruction instanceof MethodInsnNode) || Control.alwaysFails(instruction)) {
            return false;
        }
        MethodInsnNode call = (MethodInsnNode) instruction;
        return call.owner.equals(type.name) ? call.name.startsWith("assert") : Library.rolesIn(call.owner, call.name).contains(Role.ASSERTS);
    }

    private void cover(Code code, MethodInfo info) {
        for (Block block : code.blocks) {
            Line last = null;
            for (AbstractInsnNode instruction : block.instructions) {
                Line line = points.line(code, code.lineOf(instruction));
                if (line != last && (line.isProduction() || last == null && block.index == 0)) {
                    InsnList probe = new InsnList();
                    probe.add(Emitter.constantOf(line.id));
                    probe.add(Emitter.constantOf(info.isInitialiser ? 1 : 0));
                    probe.add(Hook.COVER.call());
                    code.method.instructions.insertBefore(instruction, probe);
                }
                last = line;
            }
        }
        StackMaps.update(code.method, locals -> locals);
    }
}
