package propgrade;

import com.sun.source.tree.*;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;

/**
 * Adds a tick of the Counter for each statement, each pass of a loop and each call of a lambda, without moving a line.
 * It goes by the source, not by the bytecode, so every version of javac gives the same count.
 */
final class Ticks extends TreePathScanner<Void, Void> {
    private final JavacTask task;
    private final Trees trees;
    private final CompilationUnitTree unit;
    private final String tickMethod;
    private final Map<Integer, String> insertions = new TreeMap<>();

    private Ticks(JavacTask task, CompilationUnitTree unit, boolean hasThreads) {
        this.task = task;
        this.trees = Trees.instance(task);
        this.unit = unit;
        this.tickMethod = hasThreads ? "tickSafely" : "tick";
    }

    /** The new text of each file, by its name. The task must have analysed them. */
    static Map<String, Object> addedTo(List<CompilationUnitTree> units, JavacTask task, boolean hasThreads)
        throws IOException {
        Map<String, Object> texts = new LinkedHashMap<>();
        for (CompilationUnitTree unit : units) {
            texts.put(CallGraph.fileOf(unit), new Ticks(task, unit, hasThreads).text());
        }
        return texts;
    }

    private String text() throws IOException {
        scan(unit, null);
        CharSequence source = unit.getSourceFile().getCharContent(true);
        StringBuilder out = new StringBuilder();
        int at = 0;
        for (Map.Entry<Integer, String> insertion : insertions.entrySet()) {
            out.append(source, at, insertion.getKey()).append(insertion.getValue());
            at = insertion.getKey();
        }
        return out.append(source, at, source.length()).toString();
    }

    private int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private void insert(int position, String text) {
        insertions.merge(position, text, String::concat);
    }

    private String tick(int lines) {
        return "propgrade.Counter." + tickMethod + "(" + lines + "); ";
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (!(tree instanceof StatementTree statement) || tree instanceof BlockTree) return super.scan(tree, null);
        Tree parent = getCurrentPath().getLeaf();
        boolean isLoopBody = bodyOf(parent) == statement;
        if (!isLoopBody && !(parent instanceof IfTree)) return super.scan(tree, null);
        insert(start(statement), "{" + tick((isLoopBody ? 1 : 0) + (runs(statement) ? 1 : 0)));
        super.scan(tree, null);
        insert(end(statement), "}");
        return null;
    }

    @Override
    public Void visitBlock(BlockTree tree, Void unused) {
        // A pass is counted with the first statement, so that no line of a lone brace comes to hold code.
        boolean isLoopBody = bodyOf(getCurrentPath().getParentPath().getLeaf()) == tree;
        if (isLoopBody && tree.getStatements().isEmpty()) insert(start(tree) + 1, tick(1));
        sequence(tree.getStatements(), isLoopBody ? 1 : 0);
        return null;
    }

    @Override
    public Void visitCase(CaseTree tree, Void unused) {
        if (tree.getStatements() == null) return scan(tree.getBody(), null);
        sequence(tree.getStatements(), 0);
        return null;
    }

    @Override
    public Void visitLambdaExpression(LambdaExpressionTree tree, Void unused) {
        if (!(tree.getBody() instanceof ExpressionTree body)) return super.visitLambdaExpression(tree, null);
        insert(start(body), "{" + tick(1) + (givesNothing() ? "" : "return "));
        scan(body, null);
        insert(end(body), ";}");
        return null;
    }

    /** Whether the current lambda implements a void method. Its own text does not say. */
    private boolean givesNothing() {
        Element type = task.getTypes().asElement(task.getTypes().erasure(trees.getTypeMirror(getCurrentPath())));
        for (Element member : task.getElements().getAllMembers((TypeElement) type)) {
            if (member instanceof ExecutableElement method && method.getModifiers().contains(Modifier.ABSTRACT)
                && method.getReturnType().getKind() == TypeKind.VOID) return true;
        }
        return false;
    }

    private void sequence(List<? extends StatementTree> statements, int owed) {
        int previousStart = -1;
        for (StatementTree statement : statements) {
            // The variables of one declaration share their start.
            int lines = owed + (start(statement) != previousStart && runs(statement) ? 1 : 0);
            if (lines > 0) insert(start(statement), tick(lines));
            owed = 0;
            previousStart = start(statement);
            scan(statement, null);
        }
    }

    /** Nothing may come before this() or super(), which the compiler also adds by itself. */
    private boolean runs(StatementTree statement) {
        if (statement instanceof ExpressionStatementTree line
            && line.getExpression() instanceof MethodInvocationTree call) {
            return !call.getMethodSelect().toString().matches("this|(.*\\.)?super");
        }
        return !(statement instanceof EmptyStatementTree || statement instanceof BlockTree);
    }

    private static StatementTree bodyOf(Tree tree) {
        if (tree instanceof ForLoopTree loop) return loop.getStatement();
        if (tree instanceof EnhancedForLoopTree loop) return loop.getStatement();
        if (tree instanceof WhileLoopTree loop) return loop.getStatement();
        return tree instanceof DoWhileLoopTree loop ? loop.getStatement() : null;
    }
}
