package propgrade;

import com.sun.source.tree.*;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Lists the small faults that could be planted in a source file, for the audit. Not all of them compile. */
final class Mutator extends TreeScanner<Void, Void> {
    private static final Map<String, String> COMPARISONS =
        Map.of("<", "<= >=", "<=", "< >", ">", ">= <=", ">=", "> <", "==", "!=", "!=", "==");
    private static final Map<String, String> OPERATORS =
        Map.of("+", "-", "-", "+", "*", "/", "/", "*", "%", "/", "&&", "||", "||", "&&", "+=", "-=", "-=", "+=");
    private static final Map<String, String> RETURNED =
        Map.of("boolean", "true false", "int", "0", "long", "0", "double", "0", "float", "0", "char", "'?'");

    /** Each is its kind, start, end and new text. Offsets count code points. */
    final List<Object> mutations = new ArrayList<>();
    /** The first and last line of each method and statement. */
    final List<Object> extents = new ArrayList<>();
    private final CompilationUnitTree unit;
    private final SourcePositions positions;
    private final String source;
    private String returnType = "";
    private boolean inWording;

    Mutator(CompilationUnitTree unit, SourcePositions positions, String source) {
        this.unit = unit;
        this.positions = positions;
        this.source = source;
        scan(unit, null);
    }

    private int start(Tree tree) {
        return (int) positions.getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) positions.getEndPosition(unit, tree);
    }

    private void add(String kind, int start, int end, String text) {
        mutations.add(List.of(kind, source.codePointCount(0, start), source.codePointCount(0, end), text));
    }

    private void replace(String kind, Tree tree, String text) {
        add(kind, start(tree), end(tree), text);
    }

    private void operator(Tree left, Tree right) {
        String old = source.substring(end(left), start(right)).strip();
        String kind =
            COMPARISONS.containsKey(old) ? "comparison" : old.matches("&&|\\|\\|") ? "condition" : "arithmetic";
        for (String other : COMPARISONS.getOrDefault(old, OPERATORS.getOrDefault(old, old)).split(" ")) {
            add(kind, end(left), start(right), " " + other + " ");
        }
    }

    private void condition(Tree tree) {
        for (String constant : List.of("true", "false")) {
            replace("condition", tree instanceof ParenthesizedTree inner ? inner.getExpression() : tree, constant);
        }
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree == null || end(tree) < 0) return null;
        if (tree instanceof MethodTree || (tree instanceof StatementTree && !(tree instanceof ClassTree))) {
            extents.add(List.of(unit.getLineMap().getLineNumber(start(tree)),
                unit.getLineMap().getLineNumber(end(tree))));
        }
        if (tree instanceof AssertTree) return null; // A precondition is not the student's job.
        boolean outerWording = inWording;
        inWording |= tree instanceof ThrowTree
            || (tree instanceof MethodInvocationTree call && call.getMethodSelect().toString().contains("System.out."));
        if (tree instanceof MethodTree method) returnType = String.valueOf(method.getReturnType());
        statement(tree);
        expression(tree);
        super.scan(tree, null);
        inWording = outerWording;
        return null;
    }

    private void statement(Tree tree) {
        boolean droppable = tree instanceof ThrowTree || tree instanceof BreakTree || tree instanceof ContinueTree
            || (tree instanceof ExpressionStatementTree && source.charAt(end(tree) - 1) == ';')
            || (tree instanceof ReturnTree leaving && leaving.getExpression() == null);
        if (droppable) replace("dropped statement", tree, ";");
        if (tree instanceof IfTree branch) condition(branch.getCondition());
        if (tree instanceof ReturnTree leaving && leaving.getExpression() != null) {
            for (String value : RETURNED.getOrDefault(returnType, "null").split(" ")) {
                replace("return value", leaving.getExpression(), value);
            }
        }
        if (tree instanceof ThrowTree thrown && thrown.getExpression() instanceof NewClassTree made) {
            boolean isState = made.getIdentifier().toString().equals("IllegalStateException");
            String other = isState ? "IllegalArgumentException" : "IllegalStateException";
            replace("exception kind", made.getIdentifier(), other);
        }
    }

    private void expression(Tree tree) {
        String text = source.substring(start(tree), end(tree));
        if (tree instanceof BinaryTree binary) {
            operator(binary.getLeftOperand(), binary.getRightOperand());
        } else if (tree instanceof CompoundAssignmentTree assignment) {
            operator(assignment.getVariable(), assignment.getExpression());
        } else if (tree instanceof ConditionalExpressionTree choice) {
            condition(choice.getCondition());
        } else if (tree instanceof UnaryTree && text.startsWith("!")) {
            replace("condition", tree, text.substring(1));
        } else if (tree instanceof UnaryTree) {
            replace("arithmetic", tree, text.contains("++") ? text.replace("++", "--") : text.replace("--", "++"));
        } else if (text.equals("Math.min") || text.equals("Math.max")) {
            replace("comparison", tree, text.endsWith("min") ? "Math.max" : "Math.min");
        } else if (tree instanceof LiteralTree literal) {
            Object value = literal.getValue();
            if (value instanceof Boolean truth) replace("constant", tree, String.valueOf(!truth));
            if (value instanceof String && !inWording) replace("constant", tree, text.replaceAll("\"$", "?\""));
            for (int step = -1; step <= 1; step += 2) {
                if (value instanceof Integer number) replace("constant", tree, String.valueOf(number + step));
                if (value instanceof Double number) replace("constant", tree, String.valueOf(number + step));
            }
        }
    }
}
