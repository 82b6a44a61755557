import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.LambdaExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;

/** Deletes one write or call. Its operands are still evaluated, as they may do other things that a test checks. */
final class Deletion extends TreePathScanner<Void, Void> {
    private final String text;
    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final List<TreePath> candidates = new ArrayList<>();

    private Deletion(String text, CompilationUnitTree unit, SourcePositions positions) {
        this.text = text;
        this.unit = unit;
        this.positions = positions;
    }

    /** The text without the first write that starts at that column or later in its line, or null. */
    static String of(JavaCompiler compiler, JavaFileManager files, Source source, long line, int column) throws IOException {
        JavacTask task = (JavacTask) compiler.getTask(null, files, null, List.of("-proc:none"), null, List.of(source));
        var deletion = new Deletion(source.text, task.parse().iterator().next(), Trees.instance(task).getSourcePositions());
        deletion.scan(new TreePath(deletion.unit), null);
        var lines = deletion.unit.getLineMap();
        for (TreePath path : deletion.candidates) {
            int start = deletion.start(path.getLeaf());
            if (lines.getLineNumber(start) == line && start >= lines.getStartPosition(line) + column - 1) {
                return deletion.without(path);
            }
        }
        return null;
    }

    @Override
    public Void scan(Tree tree, Void nothing) {
        if (isWrite(tree)) {
            candidates.add(new TreePath(getCurrentPath(), tree));
        }
        return super.scan(tree, nothing);
    }

    private String without(TreePath path) {
        Tree write = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        String kept = operands(write).collect(Collectors.joining(" ", "{ ", " }"));
        String replacement = parent instanceof ExpressionStatementTree || parent instanceof LambdaExpressionTree ? kept : value(write);
        Tree replaced = parent instanceof ExpressionStatementTree ? parent : write;
        return replacement == null ? null : text.substring(0, start(replaced)) + replacement + text.substring(end(replaced));
    }

    private int start(Tree tree) {
        return (int) positions.getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) positions.getEndPosition(unit, tree);
    }

    private String text(Tree tree) {
        return text.substring(start(tree), end(tree));
    }

    private static boolean isWrite(Tree tree) {
        return tree instanceof AssignmentTree || tree instanceof CompoundAssignmentTree
                || tree instanceof MethodInvocationTree || tree != null && tree.getKind().name().endsWith("CREMENT");
    }

    /** Statements that evaluate the operands of a write. */
    private Stream<String> operands(Tree write) {
        if (write instanceof AssignmentTree assignment) {
            return evaluations(List.of(assignment.getVariable(), assignment.getExpression()));
        } else if (write instanceof CompoundAssignmentTree assignment) {
            return evaluations(List.of(assignment.getVariable(), assignment.getExpression()));
        } else if (write instanceof MethodInvocationTree call) {
            String receiver = call.getMethodSelect() instanceof MemberSelectTree select ? text(select.getExpression()) : "this";
            boolean isObject = !receiver.matches("this|super|[A-Z]\\w*");
            return Stream.concat(Stream.of(receiver + ".getClass();").filter(any -> isObject), evaluations(call.getArguments()));
        }
        return evaluations(List.of(((UnaryTree) write).getExpression()));
    }

    private Stream<String> evaluations(List<? extends ExpressionTree> operands) {
        return operands.stream()
                .filter(operand -> !(operand instanceof LambdaExpressionTree || operand instanceof MemberReferenceTree))
                .map(operand -> "java.util.Objects.isNull(" + text(operand) + ");");
    }

    /** What a write that is part of an expression gives it, or null. */
    private String value(Tree write) {
        return switch (write.getKind()) {
            case ASSIGNMENT -> "(" + text(((AssignmentTree) write).getExpression()) + ")";
            case POSTFIX_INCREMENT, POSTFIX_DECREMENT -> text(((UnaryTree) write).getExpression());
            case PREFIX_INCREMENT -> "(" + text(((UnaryTree) write).getExpression()) + " + 1)";
            case PREFIX_DECREMENT -> "(" + text(((UnaryTree) write).getExpression()) + " - 1)";
            default -> null;
        };
    }
}
