package assertgap.agent.instrument;

import static org.objectweb.asm.Opcodes.*;

import assertgap.agent.program.Library;
import assertgap.agent.program.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Finds the statements that only log, count, lock or pass an exception on. Nobody would write an assertion for them. */
final class Housekeeping {
    private Housekeeping() {}

    static Set<AbstractInsnNode> of(Code code) {
        Set<AbstractInsnNode> found = new HashSet<>();
        if (code.isAncient) {
            return found;
        }
        List<AbstractInsnNode> statement = new ArrayList<>();
        Set<Integer> passedOn = new HashSet<>();
        for (Block block : code.blocks) {
            if (startsFinally(block)) {
                passedOn.add(((VarInsnNode) block.instructions.get(0)).var);
            }
            for (AbstractInsnNode instruction : block.instructions) {
                statement.add(instruction);
                if (code.endsStatement(instruction)) {
                    if (endsInChore(statement) || rethrows(statement, passedOn)) {
                        found.addAll(statement);
                    }
                    statement.clear();
                }
            }
        }
        return found;
    }

    private static boolean startsFinally(Block block) {
        return block.instructions.get(0).getOpcode() == ASTORE && block.handles.stream().anyMatch(range -> range.type == null);
    }

    private static boolean rethrows(List<AbstractInsnNode> statement, Set<Integer> passedOn) {
        return statement.size() == 2 && statement.get(0).getOpcode() == ALOAD && statement.get(1).getOpcode() == ATHROW
                && passedOn.contains(((VarInsnNode) statement.get(0)).var);
    }

    /** The call's result may be dropped, stored or branched on, as that of {@code isDebugEnabled()} is. */
    private static boolean endsInChore(List<AbstractInsnNode> statement) {
        AbstractInsnNode last = statement.get(statement.size() - 1);
        boolean takesResult = statement.size() > 1 && !(last instanceof MethodInsnNode) && !Code.returns(last);
        AbstractInsnNode end = takesResult ? statement.get(statement.size() - 2) : last;
        if (!(end instanceof MethodInsnNode)) {
            return false;
        }
        Set<Role> roles = Library.rolesIn(((MethodInsnNode) end).owner, ((MethodInsnNode) end).name);
        return roles.contains(Role.LOGS) || roles.contains(Role.LOCKS);
    }
}
