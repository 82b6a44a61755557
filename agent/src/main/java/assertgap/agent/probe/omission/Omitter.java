package assertgap.agent.probe.omission;

import assertgap.agent.instrument.ProjectTransformer;
import assertgap.agent.program.SourceFile;
import assertgap.agent.program.Sources;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;

/** Makes the omitted statements skippable, and changes nothing else. */
public final class Omitter extends ProjectTransformer {
    private Omitter(Sources sources) {
        super(sources);
    }

    public static void install(Instrumentation instrumentation, Sources sources) {
        if (!Omission.ALL.isEmpty()) {
            instrumentation.addTransformer(new Omitter(sources));
        }
    }

    @Override
    protected byte[] rewrite(ClassReader reader, SourceFile source, ClassLoader loader, String location) {
        List<Omission> here = Omission.ALL.stream().filter(one -> one.path.equals(source.path)).collect(Collectors.toList());
        if (here.isEmpty()) {
            return null;
        }
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] exceptions) {
                MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
                return new Skipper(new AnalyzerAdapter(reader.getClassName(), access, name, descriptor, next), here);
            }
        }, ClassReader.EXPAND_FRAMES);
        return writer.toByteArray();
    }

    /** The statement then runs, so no assertion is proved by its absence. */
    @Override
    protected void failed(String className, Throwable cause) {
        System.err.println("assertgap: cannot omit statements in " + className + ": " + cause);
    }
}
