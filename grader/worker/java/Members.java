package propgrade;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Says what the student's classes consist of, and finds the members that the judge chose from that. */
final class Members {
    private final Program program;
    final Map<String, Object> bindings;
    private final Map<String, Member> found = new HashMap<>();

    Members(Program program, Map<String, Object> bindings) {
        this.program = program;
        this.bindings = bindings;
    }

    /** The member bound to a key such as "Stack.push", or null. */
    Member find(String key) {
        Member member = found.get(key);
        if (member != null || !bindings.containsKey(key)) return member;
        Map<String, Object> binding = Json.map(bindings.get(key));
        Class<?> owner = program.owner(key.substring(0, key.indexOf('.')));
        if (binding.get("how").equals("field")) {
            member = field(owner, (String) binding.get("name"));
        } else {
            for (Executable candidate : executables(owner)) {
                boolean named = name(candidate).equals(binding.get("name"));
                if (member == null && named && identity(candidate).equals(binding.get("identity"))) member = candidate;
            }
        }
        if (member != null) ((AccessibleObject) member).setAccessible(true);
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
        for (Class<?> type = owner; isStudents(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!field.isSynthetic() && field.trySetAccessible()) fields.add(field);
            }
        }
        return fields;
    }

    private static boolean isStudents(Class<?> type) {
        return type != null && type.getClassLoader() instanceof Program;
    }

    private static List<Executable> executables(Class<?> owner) {
        List<Executable> all = new ArrayList<>(List.of(owner.getDeclaredConstructors()));
        for (Class<?> type = owner; isStudents(type); type = type.getSuperclass()) {
            for (Method method : type.getDeclaredMethods()) {
                if (!method.isSynthetic() && !method.getName().endsWith(Hooks.RENAMED)) all.add(method);
            }
        }
        return all;
    }

    private static String name(Executable executable) {
        return executable instanceof Method ? executable.getName() : executable.getDeclaringClass().getSimpleName();
    }

    /** Tells overloads apart. */
    private static String identity(Executable executable) {
        StringBuilder text = new StringBuilder(executable instanceof Method ? "" : "new");
        for (Class<?> type : executable.getParameterTypes()) text.append(' ').append(type.getName());
        return text.toString();
    }

    static Map<String, Object> describe(Class<?> owner) {
        List<Map<String, Object>> members = new ArrayList<>();
        List<Executable> executables = executables(owner);
        executables.sort(Comparator.comparing(executable -> name(executable) + identity(executable)));
        for (Executable executable : executables) {
            List<String> parameters = new ArrayList<>();
            for (Type type : executable.getGenericParameterTypes()) parameters.add(typeName(type));
            Type result = executable instanceof Method method ? method.getGenericReturnType() : owner;
            Map<String, Object> member = described(executable, name(executable), result);
            member.putAll(Json.object(
                "kind", executable instanceof Method ? "method" : "constructor",
                "parameters", parameters,
                "identity", identity(executable),
                "throws", executable.getExceptionTypes().length > 0));
            members.add(member);
        }
        for (Field field : fields(owner)) {
            Map<String, Object> member = described(field, field.getName(), field.getGenericType());
            member.put("kind", "field");
            members.add(member);
        }
        return Json.object("members", members);
    }

    private static Map<String, Object> described(Member member, String name, Type type) {
        int modifiers = member.getModifiers();
        return Json.object("name", name, "type", typeName(type), "generic", type instanceof TypeVariable,
            "static", Modifier.isStatic(modifiers), "private", Modifier.isPrivate(modifiers),
            "final", Modifier.isFinal(modifiers));
    }

    /** As a student would write it; a type variable is its bound. */
    private static String typeName(Type type) {
        if (type instanceof TypeVariable<?> variable) return typeName(variable.getBounds()[0]).split("<")[0];
        StringBuilder name = new StringBuilder();
        int wordStart = 0;
        for (char c : type.getTypeName().toCharArray()) {
            if (c == '.' || c == '$') name.setLength(wordStart);
            else name.append(c);
            if (c == '<' || c == ' ') wordStart = name.length();
        }
        return name.toString();
    }
}
