package assertgap.agent.fault;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.held.Fields;
import assertgap.agent.held.Handovers;
import assertgap.agent.instrument.ProjectTransformer;
import assertgap.agent.program.SourceFile;
import assertgap.agent.program.Sources;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Compiles all the faults of a class into it as it loads, so that none is ever redefined. Tests get fuel and hands. */
public final class Schemata extends ProjectTransformer {
    /** The classes, and the methods as in {@code shop.Cart.add}, that had to be left as they are. */
    public final Set<String> failures = ConcurrentHashMap.newKeySet();

    private final Plan plan;
    /** By the class's name and a hash of its bytes, for fresh class loaders. */
    private final Map<String, byte[]> rewritten = new ConcurrentHashMap<>();

    public Schemata(Sources sources, Plan plan) {
        super(sources);
        this.plan = plan;
    }

    static ClassNode read(ClassReader reader) {
        ClassNode type = new ClassNode();
        reader.accept(type, ClassReader.EXPAND_FRAMES);
        return type;
    }

    @Override
    @SuppressWarnings("deprecation")
    protected byte[] rewrite(ClassReader reader, SourceFile source, ClassLoader loader, String location) {
        String key = reader.getClassName() + " " + Arrays.hashCode(reader.b);
        Set<String> tooLarge = new HashSet<>();
        while (!rewritten.containsKey(key)) {
            try {
                rewritten.put(key, rewrite(read(reader), source, tooLarge));
            } catch (MethodTooLargeException large) {
                if (!tooLarge.add(large.getMethodName() + large.getDescriptor())) {
                    throw large;
                }
                failures.add(large.getClassName().replace('/', '.') + "." + large.getMethodName());
            }
        }
        return rewritten.get(key);
    }

    @Override
    protected void failed(String className, Throwable cause) {
        failures.add(className);
    }

    private byte[] rewrite(ClassNode type, SourceFile source, Set<String> leftAlone) {
        Fields.learn(type, source.kind == SourceFile.Kind.TEST);
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0 && !leftAlone.contains(method.name + method.desc)) {
                rewrite(type, method, source);
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private void rewrite(ClassNode type, MethodNode method, SourceFile source) {
        boolean needsFrames = (type.version & 0xFFFF) >= V1_6;
        Map<Integer, int[]> faults = plan.faultsIn(source.path, type.name, method.name, method.desc);
        if (!faults.isEmpty()) {
            addFaults(type, method, faults, needsFrames);
        }
        if (source.kind == SourceFile.Kind.TEST) {
            Handovers.add(method, source.path);
        }
        addTicks(method.instructions);
        if (method.name.equals("<clinit>")) {
            markInitialiser(method, source.path, needsFrames);
        }
    }

    private static void addFaults(ClassNode type, MethodNode method, Map<Integer, int[]> faults, boolean needsFrames) {
        MethodNode copy = new MethodNode();
        AnalyzerAdapter frames = new AnalyzerAdapter(type.name, method.access, method.name, method.desc, copy);
        Schema schema = new Schema(method, frames, needsFrames);
        AbstractInsnNode[] original = method.instructions.toArray();
        // The copy takes over these very labels, since the method's handlers and variables name them.
        for (AbstractInsnNode instruction : original) {
            if (instruction instanceof LabelNode) {
                ((LabelNode) instruction).getLabel().info = instruction;
                method.instructions.remove(instruction);
            }
        }
        int index = 0;
        for (AbstractInsnNode instruction : original) {
            int[] here = instruction.getOpcode() < 0 ? null : faults.get(index++);
            if (here == null) {
                instruction.accept(frames);
            } else {
                schema.write(instruction, here);
            }
        }
        method.instructions = copy.instructions;
    }

    private static void addTicks(InsnList code) {
        Set<LabelNode> passed = new HashSet<>();
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof LabelNode) {
                passed.add((LabelNode) instruction);
            } else if (instruction instanceof JumpInsnNode && passed.contains(((JumpInsnNode) instruction).label)) {
                code.insertBefore(instruction, call(Fuel.class, "tick", "()V"));
            }
        }
        code.insert(call(Fuel.class, "tick", "()V"));
    }

    private static void markInitialiser(MethodNode method, String path, boolean needsFrames) {
        InsnList code = method.instructions;
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction.getOpcode() == RETURN) {
                code.insertBefore(instruction, call(Switch.class, "leaveInitialiser", "()V"));
            }
        }
        LabelNode start = new LabelNode();
        LabelNode handler = new LabelNode();
        code.insert(start);
        code.insert(call(Switch.class, "enterInitialiser", "(Ljava/lang/String;)V"));
        code.insert(new LdcInsnNode(path));
        code.add(handler);
        if (needsFrames) {
            code.add(new FrameNode(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
        }
        code.add(call(Switch.class, "leaveInitialiser", "()V"));
        code.add(new InsnNode(ATHROW));
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
    }

    private static MethodInsnNode call(Class<?> owner, String name, String descriptor) {
        return new MethodInsnNode(INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
    }
}
