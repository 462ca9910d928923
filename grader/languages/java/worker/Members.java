package propgrade;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds in the student's classes the members that the judge chose from their descriptions. */
final class Members {
    private final Program program;
    final Map<String, Messages.Target> targets;
    private final Map<String, Member> found = new HashMap<>();

    Members(Program program, Map<String, Messages.Target> targets) {
        this.program = program;
        this.targets = targets;
    }

    /** The member bound to a key such as "Stack.push", or null. */
    Member find(String key) {
        Member member = found.get(key);
        Messages.Target target = targets.get(key);
        if (member != null || target == null) return member;
        Class<?> owner = program.owner(target.owner());
        if (target.isField()) {
            member = field(owner, target.name());
        } else {
            for (Executable candidate : executables(owner)) {
                boolean named = name(candidate).equals(target.name());
                if (member == null && named && identity(candidate).equals(target.identity())) member = candidate;
            }
        }
        if (member != null) ((AccessibleObject) member).trySetAccessible(); // One of the library's is public anyway.
        found.put(key, member);
        return member;
    }

    static Field field(Class<?> owner, String name) {
        for (Field field : fields(owner)) if (field.getName().equals(name)) return field;
        return null;
    }

    static Object read(Field field, Object instance) {
        try {
            return field == null ? null : field.get(instance);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    static List<Field> fields(Class<?> owner) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> type = owner; Program.loaded(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!field.isSynthetic() && field.trySetAccessible()) fields.add(field);
            }
        }
        return fields;
    }

    /** The class's own first, then all that it inherits, except from Object. */
    static List<Executable> executables(Class<?> owner) {
        List<Executable> all = new ArrayList<>(List.of(owner.getDeclaredConstructors()));
        for (Class<?> type = owner; Program.loaded(type); type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (!method.isSynthetic() && !method.getName().endsWith(Hooks.RENAMED)) all.add(method);
            }
        }
        if (owner.getSuperclass() == Object.class && owner.getInterfaces().length == 0) return all;
        for (Method method : owner.getMethods()) {
            boolean isNew = !method.isSynthetic() && !all.contains(method);
            if (isNew && method.getDeclaringClass() != Object.class) all.add(method);
        }
        return all;
    }

    static String name(Executable executable) {
        return executable instanceof Method ? executable.getName() : executable.getDeclaringClass().getSimpleName();
    }

    /** Tells overloads apart. */
    static String identity(Executable executable) {
        StringBuilder text = new StringBuilder(executable instanceof Method ? "" : "new");
        for (Class<?> type : executable.getParameterTypes()) text.append(' ').append(type.getName());
        return text.toString();
    }
}
