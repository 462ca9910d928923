package propgrade;

import com.sun.source.tree.*;
import com.sun.source.util.TreeScanner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells a method that a student has written from one that only holds its place. */
final class Placeholders {
    private static final String NEUTRAL =
        "null|0|0L|0\\.0F?|-1|false|\"\"|new \\w+(<.*>)?\\(\\)|new \\w+\\[0]|new \\w+\\[]\\{}";

    /** Each method of the template: its name, and its body as javac prints it, so without layout or comments. */
    private final Set<String> template = new HashSet<>();
    private final Set<MethodTree> unchanged = new HashSet<>();

    Placeholders(Iterable<? extends CompilationUnitTree> templateUnits) {
        for (MethodTree method : methodsIn(templateUnits)) template.add(method.getName() + " " + method.getBody());
    }

    /** This must come before the analysis, which adds to the trees. */
    void compareWith(Iterable<? extends CompilationUnitTree> units) {
        for (MethodTree method : methodsIn(units)) {
            if (template.contains(method.getName() + " " + method.getBody())) unchanged.add(method);
        }
    }

    private static List<MethodTree> methodsIn(Iterable<? extends CompilationUnitTree> units) {
        List<MethodTree> methods = new ArrayList<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitMethod(MethodTree tree, Void unused) {
                if (tree.getBody() != null) methods.add(tree);
                return super.visitMethod(tree, null);
            }
        }.scan(units, null);
        return methods;
    }

    /** The `work` of a Routine in grader/languages/call_graph.py. */
    String workIn(MethodTree method, boolean callsOwnCode) {
        List<StatementTree> body = new ArrayList<>(method.getBody().getStatements());
        body.removeIf(statement -> statement.toString().equals("super();") || statement instanceof EmptyStatementTree);
        if (body.toString().startsWith("[throw propgrade.Hooks.setAside(")) return "set aside";
        Set<String> variables = new HashSet<>();
        for (Tree tree : method.getParameters()) variables.add(((VariableTree) tree).getName().toString());
        boolean hasInputs = !variables.isEmpty();
        for (Tree tree : body) if (tree instanceof VariableTree local) variables.add(local.getName().toString());
        if (body.stream().allMatch(statement -> isIdle(statement, variables, hasInputs))) return "placeholder";
        if (unchanged.contains(method)) return "template";
        return callsOwnCode && body.size() == 1 && forwards(body.get(0)) ? "forwards" : "own";
    }

    private static boolean isIdle(StatementTree statement, Set<String> variables, boolean hasInputs) {
        if (statement instanceof ReturnTree leaving) return isIdle(leaving.getExpression(), variables, hasInputs);
        if (statement instanceof VariableTree local) return isIdle(local.getInitializer(), variables, hasInputs);
        if (expressionOf(statement) instanceof MethodInvocationTree call) {
            return call.getMethodSelect().toString().startsWith("System.out.print") && hasInputs
                && call.getArguments().stream().allMatch(LiteralTree.class::isInstance);
        }
        return statement instanceof ThrowTree;
    }

    private static boolean isIdle(ExpressionTree value, Set<String> variables, boolean hasInputs) {
        if (value == null || variables.contains(value.toString())) return true;
        // A method without parameters, such as a dog's sound(), may be complete with a constant.
        if (value instanceof LiteralTree && hasInputs) return true;
        boolean isOwnObject = value instanceof NewClassTree && !value.toString().matches("new \\w*(List|Map|Set)\\b.*");
        return !isOwnObject && value.toString().matches(NEUTRAL);
    }

    private static boolean forwards(StatementTree statement) {
        return expressionOf(statement) instanceof MethodInvocationTree call && call.getArguments().stream()
            .allMatch(argument -> argument instanceof IdentifierTree || argument instanceof LiteralTree);
    }

    private static ExpressionTree expressionOf(StatementTree statement) {
        if (statement instanceof ExpressionStatementTree line) return line.getExpression();
        return statement instanceof ReturnTree leaving ? leaving.getExpression() : null;
    }
}
