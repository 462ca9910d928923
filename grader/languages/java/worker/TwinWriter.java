package propgrade;

import com.sun.source.tree.*;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;

/** Has an analysed file call Floats or Ints for its arithmetic, and Twin for the clock. No line moves. */
final class TwinWriter extends TreePathScanner<Void, Void> {
    private static final String FLOATS = "propgrade.Floats.";
    private static final String INTS = "propgrade.Ints.";
    private static final String TWIN = "propgrade.Twin.";
    private static final Set<String> OPERATIONS = Set.of("plus", "minus", "multiply", "divide", "remainder");
    private static final Set<String> MAY_OVERFLOW = Set.of("plus", "minus", "multiply");
    private static final Pattern ROUNDS = Pattern.compile("java\\..*\\.(round|rint|format|formatted|printf)");
    private static final Pattern APPROXIMATES =
        Pattern.compile("java\\.lang\\.(Strict)?Math\\.(?!abs|max|min|random).*|java\\.util\\.stream\\.DoubleStream\\.sum");
    private static final Pattern MAY_CHANGE_SOMETHING = Pattern.compile("[(=]|\\+\\+|--");

    private final CompilationUnitTree unit;
    private final Trees trees;
    private final List<Edit> edits = new ArrayList<>();

    TwinWriter(CompilationUnitTree unit, Trees trees) {
        this.unit = unit;
        this.trees = trees;
    }

    List<Edit> edits() {
        scan(unit, null);
        return edits;
    }

    @Override
    public Void visitBinary(BinaryTree tree, Void unused) {
        ExpressionTree left = tree.getLeftOperand();
        ExpressionTree right = tree.getRightOperand();
        boolean isEquality = tree.getKind() == Tree.Kind.EQUAL_TO || tree.getKind() == Tree.Kind.NOT_EQUAL_TO;
        if (isEquality) {
            for (Tree side : List.of(left, right)) wrapIf(is("double", side), FLOATS + "equated", side);
        } else if (is("float", tree)) {
            around(FLOATS + "approximate", tree, () -> super.visitBinary(tree, null));
        } else if (is("int", tree) && MAY_OVERFLOW.contains(operation(tree)) && !isConstant(tree)) {
            replace(tree, INTS + operation(tree), left, right);
        } else if (!is("double", tree)) {
            super.visitBinary(tree, null);
        } else if (!regroup(tree, binary(left), binary(right))) {
            replace(tree, FLOATS + operation(tree), left, right);
        }
        return null;
    }

    /** Whether it is a product with a division in it, which right programs group in different ways. */
    private boolean regroup(BinaryTree tree, BinaryTree left, BinaryTree right) {
        boolean multiplies = tree.getKind() == Tree.Kind.MULTIPLY;
        if (tree.getKind() == Tree.Kind.DIVIDE && left != null && left.getKind() == Tree.Kind.MULTIPLY && !is("float", left)) {
            replace(tree, FLOATS + "timesOver", left.getLeftOperand(), left.getRightOperand(), tree.getRightOperand());
        } else if (multiplies && isRatio(left)) {
            replace(tree, FLOATS + "overTimes", left.getLeftOperand(), left.getRightOperand(), tree.getRightOperand());
        } else if (multiplies && isRatio(right)) {
            replace(tree, FLOATS + "timesRatio", tree.getLeftOperand(), right.getLeftOperand(), right.getRightOperand());
        } else {
            return false;
        }
        return true;
    }

    @Override
    public Void visitCompoundAssignment(CompoundAssignmentTree tree, Void unused) {
        ExpressionTree variable = tree.getVariable();
        boolean canBeRepeated = !MAY_CHANGE_SOMETHING.matcher(variable.toString()).find();
        boolean isOfDoubles = is("double", variable) && OPERATIONS.contains(operation(tree));
        boolean isOfInts = is("int", variable) && is("int", tree.getExpression()) && MAY_OVERFLOW.contains(operation(tree));
        if (!(isOfDoubles || isOfInts) || !canBeRepeated) return super.visitCompoundAssignment(tree, null);
        String method = (isOfInts ? INTS : FLOATS) + operation(tree);
        edits.add(new Edit(end(variable), start(tree.getExpression()), " = " + method + "(" + variable + ", "));
        scan(tree.getExpression(), null);
        insert(end(tree), ")");
        return null;
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
        Element method = trees.getElement(getCurrentPath());
        String name = method == null ? "" : method.getEnclosingElement() + "." + method.getSimpleName();
        if (name.matches("java\\.lang\\.System\\.(currentTimeMillis|nanoTime)")) {
            edits.add(new Edit(start(tree), end(tree), TWIN + method.getSimpleName() + "()"));
        } else if (name.matches("java\\.time\\.\\w+\\.now")) {
            if (tree.getArguments().isEmpty()) insert(end(tree) - 1, TWIN + "clock()");
            for (Tree argument : tree.getArguments()) wrapIf(true, TWIN + "clock", argument);
        } else if (name.equals("java.util.Calendar.getInstance")) {
            around(TWIN + "setToNow", tree, () -> {});
        } else if (ROUNDS.matcher(name).matches()) {
            scan(tree.getMethodSelect(), null);
            for (Tree each : tree.getArguments()) wrapIf(is("double", each) || is("float", each), FLOATS + "rounded", each);
        } else if (APPROXIMATES.matcher(name).matches() && is("double", tree)) {
            around(FLOATS + "approximate", tree, () -> super.visitMethodInvocation(tree, null));
        } else {
            super.visitMethodInvocation(tree, null);
        }
        return null;
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
        if (!tree.getArguments().isEmpty() || tree.getClassBody() != null) return super.visitNewClass(tree, null);
        if (is("java.util.Date", tree)) insert(end(tree) - 1, TWIN + "currentTimeMillis()");
        if (is("java.util.GregorianCalendar", tree)) around(TWIN + "setToNow", tree, () -> {});
        return null;
    }

    private boolean is(String type, Tree tree) {
        return String.valueOf(trees.getTypeMirror(new TreePath(getCurrentPath(), tree))).equals(type);
    }

    /** It may be the label of a case, or be narrowed to a char, and no call can. */
    private boolean isConstant(Tree tree) {
        if (tree instanceof ParenthesizedTree outer) return isConstant(outer.getExpression());
        if (tree instanceof TypeCastTree cast) return isConstant(cast.getExpression());
        if (tree instanceof UnaryTree unary) return isConstant(unary.getExpression());
        if (tree instanceof BinaryTree both) return isConstant(both.getLeftOperand()) && isConstant(both.getRightOperand());
        Element named = trees.getElement(new TreePath(getCurrentPath(), tree));
        return tree instanceof LiteralTree || named instanceof VariableElement field && field.getConstantValue() != null;
    }

    private boolean isRatio(BinaryTree tree) {
        return tree != null && tree.getKind() == Tree.Kind.DIVIDE && is("double", tree);
    }

    private static BinaryTree binary(ExpressionTree tree) {
        if (tree instanceof ParenthesizedTree outer) return binary(outer.getExpression());
        return tree instanceof BinaryTree binary ? binary : null;
    }

    private static String operation(Tree tree) {
        return tree.getKind().name().replace("_ASSIGNMENT", "").toLowerCase(Locale.ROOT);
    }

    /** A call of the method takes the place of all in the tree but its operands. */
    private void replace(Tree tree, String method, Tree... operands) {
        int at = start(tree);
        for (Tree operand : operands) {
            edits.add(new Edit(at, start(operand), operand == operands[0] ? method + "(" : ", "));
            scan(operand, null);
            at = end(operand);
        }
        edits.add(new Edit(at, end(tree), ")"));
    }

    private void wrapIf(boolean isWanted, String method, Tree child) {
        if (isWanted) around(method, child, () -> scan(child, null));
        else scan(child, null);
    }

    private void around(String method, Tree tree, Runnable inside) {
        insert(start(tree), method + "(");
        inside.run();
        insert(end(tree), ")");
    }

    private void insert(int position, String text) {
        edits.add(new Edit(position, position, text));
    }

    private int start(Tree tree) {
        return (int) trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private int end(Tree tree) {
        return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }
}
