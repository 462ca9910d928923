package propgrade;

import com.sun.source.tree.*;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/** Finds the static fields that some method changes. One that none changes is a constant, final or not. */
final class StaticState extends TreePathScanner<Void, Void> {
    private static final String CHANGING_METHODS = "(add|put|remove|poll|offer|compute|replace|retain|delete|set)\\w*"
        + "|clear|push|pop|sort|merge|append|insert|reverse|\\w+AndGet|getAnd\\w+";
    private static final String CHANGE_AN_ARGUMENT = "fill|sort|shuffle|reverse|swap|addAll";

    private final Trees trees;
    private final Set<Element> changed = new HashSet<>();
    /** The variables whose arrays or objects are changed in place. */
    private final Set<Element> mutated = new HashSet<>();
    /** For each local and parameter, the variables whose value it is given. */
    private final Map<Element, Set<Element>> sources = new HashMap<>();
    private int methodDepth;

    private StaticState(Trees trees) {
        this.trees = trees;
    }

    static Set<Element> changedIn(List<CompilationUnitTree> units, Trees trees) {
        StaticState state = new StaticState(trees);
        for (CompilationUnitTree unit : units) state.scan(unit, null);
        Deque<Element> pending = new ArrayDeque<>(state.mutated);
        while (!pending.isEmpty()) {
            for (Element source : state.sources.getOrDefault(pending.pop(), Set.of())) {
                if (state.mutated.add(source)) pending.add(source);
            }
        }
        state.changed.addAll(state.mutated);
        state.changed.removeIf(element -> !isStaticField(element) || trees.getTree(element) == null);
        return state.changed;
    }

    private static boolean isStaticField(Element element) {
        return element != null && element.getKind() == ElementKind.FIELD
            && element.getModifiers().contains(Modifier.STATIC);
    }

    private Element elementOf(Tree tree) {
        return trees.getElement(new TreePath(getCurrentPath(), tree));
    }

    /** The variable that an expression such as `table[i].next` or `lists.get(i)` is a part of, or null. */
    private Element variableBehind(Tree tree) {
        if (tree instanceof ArrayAccessTree access) return variableBehind(access.getExpression());
        if (tree instanceof MethodInvocationTree call && call.getMethodSelect() instanceof MemberSelectTree method) {
            return method.getIdentifier().contentEquals("get") ? variableBehind(method.getExpression()) : null;
        }
        if (tree instanceof MemberSelectTree select && !isStaticField(elementOf(tree))) {
            return variableBehind(select.getExpression());
        }
        boolean isName = tree instanceof IdentifierTree || tree instanceof MemberSelectTree;
        return isName && elementOf(tree) instanceof VariableElement variable ? variable : null;
    }

    /** What an initialiser does is set-up, so only changes inside methods count. */
    private void noteWrite(ExpressionTree target) {
        if (methodDepth == 0) return;
        if (target instanceof IdentifierTree || isStaticField(elementOf(target))) changed.add(elementOf(target));
        else noteMutation(target);
    }

    private void noteMutation(ExpressionTree object) {
        Element variable = variableBehind(object);
        if (methodDepth > 0 && variable != null) mutated.add(variable);
    }

    private void noteAlias(Element variable, ExpressionTree value) {
        Element source = methodDepth == 0 || value == null ? null : variableBehind(value);
        if (source != null) sources.computeIfAbsent(variable, unused -> new HashSet<>()).add(source);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        methodDepth++;
        super.visitMethod(tree, null);
        methodDepth--;
        return null;
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        noteAlias(trees.getElement(getCurrentPath()), tree.getInitializer());
        return super.visitVariable(tree, null);
    }

    @Override
    public Void visitAssignment(AssignmentTree tree, Void unused) {
        noteWrite(tree.getVariable());
        if (tree.getVariable() instanceof IdentifierTree name) noteAlias(elementOf(name), tree.getExpression());
        return super.visitAssignment(tree, null);
    }

    @Override
    public Void visitCompoundAssignment(CompoundAssignmentTree tree, Void unused) {
        noteWrite(tree.getVariable());
        return super.visitCompoundAssignment(tree, null);
    }

    @Override
    public Void visitUnary(UnaryTree tree, Void unused) {
        if (tree.getKind().name().endsWith("CREMENT")) noteWrite(tree.getExpression());
        return super.visitUnary(tree, null);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
        if (!(elementOf(tree.getMethodSelect()) instanceof ExecutableElement method)) return null;
        String name = method.getSimpleName().toString();
        String owner = method.getEnclosingElement().toString();
        List<? extends ExpressionTree> arguments = tree.getArguments();
        if (trees.getTree(method) != null) {
            for (int i = 0; i < Math.min(arguments.size(), method.getParameters().size()); i++) {
                noteAlias(method.getParameters().get(i), arguments.get(i));
            }
        } else if (method.getModifiers().contains(Modifier.STATIC)) {
            if (name.matches(CHANGE_AN_ARGUMENT) && !arguments.isEmpty()) noteMutation(arguments.get(0));
        } else if (tree.getMethodSelect() instanceof MemberSelectTree select && name.matches(CHANGING_METHODS)) {
            // A String's replace and a BigInteger's add change nothing.
            if (owner.matches("java\\.util\\..*|.*String(Builder|Buffer)")) noteMutation(select.getExpression());
        }
        return super.visitMethodInvocation(tree, null);
    }
}
