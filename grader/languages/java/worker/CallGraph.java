package propgrade;

import com.sun.source.tree.*;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/**
 * Makes the CallGraph of grader/languages/call_graph.py. It reads the trees after javac has resolved every name, so an import,
 * an overload or a namesake of a library method cannot mislead it. This class finds the routines, and Usage reads each.
 */
final class CallGraph {
    final Trees trees;
    final Types types;
    final Elements elements;
    /** The student's classes, by their binary names. */
    final Map<String, TypeElement> classes = new LinkedHashMap<>();
    /** Each method with a body and each field with an initialiser, with its place in the call graph. */
    final Map<Element, Integer> numbers = new LinkedHashMap<>();
    final Set<Element> changedStatics;
    private final List<TreePath> routines = new ArrayList<>();

    /** The task must have analysed the student's files. */
    CallGraph(JavacTask task, List<CompilationUnitTree> units) {
        trees = Trees.instance(task);
        types = task.getTypes();
        elements = task.getElements();
        changedStatics = StaticState.changedIn(units, trees);
        for (CompilationUnitTree unit : units) findRoutines(unit);
    }

    static String fileOf(CompilationUnitTree unit) {
        return unit.getSourceFile().getName().substring(1);
    }

    private void findRoutines(CompilationUnitTree unit) {
        new TreePathScanner<Void, Void>() {
            @Override
            public Void visitClass(ClassTree tree, Void unused) {
                if (trees.getElement(getCurrentPath()) instanceof TypeElement type) {
                    classes.put(elements.getBinaryName(type).toString(), type);
                }
                for (Tree member : tree.getMembers()) {
                    if (member instanceof MethodTree method && method.getBody() != null
                        || member instanceof VariableTree field && field.getInitializer() != null) {
                        TreePath path = new TreePath(getCurrentPath(), member);
                        numbers.put(trees.getElement(path), routines.size());
                        routines.add(path);
                    }
                }
                return super.visitClass(tree, null);
            }
        }.scan(unit, null);
    }

    /** `members` gives, for each key, the binary name of a class, the name of a member and its identity. */
    Map<String, Object> describe(Map<String, Object> members, Placeholders placeholders) {
        List<Object> described = new ArrayList<>();
        for (TreePath path : routines) described.add(describe(path, placeholders));
        Map<String, Object> entries = new LinkedHashMap<>();
        members.forEach((key, member) -> entries.put(key, entries(Json.list(member))));
        return Json.object("routines", described, "entries", entries);
    }

    private Map<String, Object> describe(TreePath path, Placeholders placeholders) {
        Element element = trees.getElement(path);
        Usage usage = new Usage(this, path);
        String work = "own";
        // A constructor that javac adds is nobody's stub.
        if (path.getLeaf() instanceof MethodTree method && elements.getOrigin(element) == Elements.Origin.EXPLICIT) {
            work = placeholders.workIn(method, !usage.links.isEmpty());
        }
        String comment = trees.getDocComment(path);
        return Json.object("name", nameOf(element), "file", fileOf(path.getCompilationUnit()),
            "line", usage.firstLine(), "uses", usage.uses, "links", usage.links,
            "documented", comment != null && !comment.replace('*', ' ').isBlank(), "work", work);
    }

    private List<Integer> entries(List<Object> member) {
        TypeElement owner = classes.get(member.get(0));
        if (owner == null) return List.of();
        for (TypeElement type : lineage(owner)) {
            for (Element each : type.getEnclosedElements()) {
                if (each instanceof ExecutableElement method && nameOf(method).equals(member.get(1))
                    && identity(method).equals(member.get(2))) {
                    if (numbers.containsKey(method)) return List.of(numbers.get(method));
                    return overriders(method, owner).stream().map(numbers::get).toList();
                }
            }
        }
        return List.of();
    }

    /** The class, its superclasses, and then its interfaces. */
    List<TypeElement> lineage(TypeElement type) {
        List<TypeElement> lineage = new ArrayList<>();
        for (Element each = type; each instanceof TypeElement next; each = types.asElement(next.getSuperclass())) {
            lineage.add(next);
        }
        for (int i = 0; i < lineage.size(); i++) {
            for (TypeMirror implemented : lineage.get(i).getInterfaces()) {
                TypeElement each = (TypeElement) types.asElement(implemented);
                if (!lineage.contains(each)) lineage.add(each);
            }
        }
        return lineage;
    }

    /** The student's methods that may run in place of this one, when it is called on a `receiver`. */
    List<ExecutableElement> overriders(ExecutableElement method, TypeElement receiver) {
        List<ExecutableElement> found = new ArrayList<>();
        for (TypeElement type : classes.values()) {
            if (!types.isSubtype(types.erasure(type.asType()), types.erasure(receiver.asType()))) continue;
            for (Element each : type.getEnclosedElements()) {
                if (each instanceof ExecutableElement other && numbers.containsKey(other)
                    && elements.overrides(other, method, type)) found.add(other);
            }
        }
        return found;
    }

    static String nameOf(Element element) {
        Element named = element.getKind() == ElementKind.CONSTRUCTOR ? element.getEnclosingElement() : element;
        return named.getSimpleName().toString();
    }

    static boolean isStatic(Element element) {
        return element.getModifiers().contains(Modifier.STATIC);
    }

    /** As Members.identity gives it by reflection. */
    private String identity(ExecutableElement method) {
        StringBuilder text = new StringBuilder(method.getKind() == ElementKind.CONSTRUCTOR ? "new" : "");
        for (VariableElement parameter : method.getParameters()) {
            TypeMirror type = types.erasure(parameter.asType());
            text.append(' ').append(type instanceof ArrayType ? descriptor(type) : binaryName(type));
        }
        return text.toString();
    }

    private String binaryName(TypeMirror type) {
        return types.asElement(type) instanceof TypeElement named ? elements.getBinaryName(named).toString()
            : type.getKind().name().toLowerCase(java.util.Locale.ROOT);
    }

    private String descriptor(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> "[" + descriptor(((ArrayType) type).getComponentType());
            case DECLARED -> "L" + binaryName(type) + ";";
            case BOOLEAN -> "Z";
            case LONG -> "J";
            default -> type.getKind().name().substring(0, 1);
        };
    }
}
