package propgrade;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes the student's values as plain, bounded data. */
final class Values {
    private static final int MAX_TEXT = 100_000;
    private static final int MAX_ELEMENTS = 20_000;
    private static final int MAX_DEPTH = 12;

    /** A declared class. With fields, its objects travel by value; without, by number. */
    private record Declared(String name, Field[] fields) {}

    final List<Object> objects = new ArrayList<>();
    private Map<Object, Integer> numbers = new IdentityHashMap<>(4);
    private final Map<Class<?>, Declared> declared = new HashMap<>();
    private final Program program;
    private int room;

    Values(Program program) {
        this.program = program;
    }

    void forgetObjects() {
        objects.clear();
        numbers = new IdentityHashMap<>(4);
    }

    Json.Raw encode(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return new Json.Raw(out.toString());
    }

    void write(Object value, StringBuilder out) {
        room = MAX_ELEMENTS;
        write(value, 0, out);
    }

    private void write(Object value, int depth, StringBuilder out) {
        if (value instanceof Integer number) {
            out.append(number.intValue());
        } else if (value == null || value instanceof Boolean || value instanceof Long || value instanceof Short
            || value instanceof Byte) {
            out.append(value);
        } else if (room-- < 0 || depth > MAX_DEPTH) {
            other("value that is too large to show", out);
        } else if (value instanceof String || value instanceof Character) {
            String text = value.toString();
            Json.quote(text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "... (cut)" : text, out);
        } else if (value instanceof Double || value instanceof Float) {
            double real = Double.parseDouble(value.toString());
            Json.write(Double.isFinite(real) ? (Object) real : Json.object("float", value.toString()), out);
        } else if (declaredClassOf(value.getClass()) != null) {
            object(declared.get(value.getClass()), value, depth, out);
        } else if (value.getClass().isArray() || value instanceof Collection || value instanceof Map) {
            container(value, depth, out);
        } else {
            other(value.getClass().isAnonymousClass() ? "Object" : value.getClass().getSimpleName(), out);
        }
    }

    private static void other(String description, StringBuilder out) {
        Json.write(Json.object("other", description), out);
    }

    private void object(Declared type, Object value, int depth, StringBuilder out) {
        if (type.fields == null) {
            Integer known = numbers.putIfAbsent(value, objects.size());
            out.append("{\"ref\":").append(known == null ? objects.size() : known.intValue());
            out.append(",\"class\":\"").append(type.name).append("\"}");
            if (known == null) objects.add(value);
            return;
        }
        out.append("{\"new\":\"").append(type.name).append("\",\"args\":[");
        for (int i = 0; i < type.fields.length; i++) {
            write(Members.read(type.fields[i], value), depth + 1, i > 0 ? out.append(',') : out);
        }
        out.append("]}");
    }

    private void container(Object value, int depth, StringBuilder out) {
        int size = value instanceof Map<?, ?> map ? map.size()
            : value instanceof Collection<?> collection ? collection.size() : Array.getLength(value);
        if (size > room) {
            other(value.getClass().getSimpleName() + " of " + size + " elements", out);
            return;
        }
        List<Object> parts = new ArrayList<>();
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) parts.add(Arrays.asList(entry.getKey(), entry.getValue()));
        } else if (value instanceof Collection<?> collection) {
            parts.addAll(collection);
        } else {
            for (int i = 0; i < size; i++) parts.add(Array.get(value, i));
        }
        room -= size;
        List<String> texts = new ArrayList<>();
        for (Object part : parts) {
            StringBuilder text = new StringBuilder();
            write(part, depth + 1, text);
            texts.add(text.toString());
        }
        String tag = value instanceof Map ? "{\"map\":" : value instanceof Set ? "{\"set\":" : "";
        if (!tag.isEmpty()) Collections.sort(texts);
        out.append(tag).append('[').append(String.join(",", texts)).append(tag.isEmpty() ? "]" : "]}");
    }

    private Declared declaredClassOf(Class<?> type) {
        if (!declared.containsKey(type)) {
            Declared found = null;
            for (Map.Entry<String, Object> entry : Json.map(program.settings.get("value_classes")).entrySet()) {
                if (!is(type, entry.getKey())) continue;
                List<Object> names = Json.list(entry.getValue());
                found = new Declared(entry.getKey(), new Field[names.size()]);
                for (int i = 0; i < names.size(); i++) {
                    found.fields[i] = Members.field(program.owner(entry.getKey()), (String) names.get(i));
                }
            }
            for (Object name : program.written()) {
                boolean nearer = found == null || type == program.owner((String) name);
                if (nearer && is(type, (String) name)) found = new Declared((String) name, null);
            }
            declared.put(type, found);
        }
        return declared.get(type);
    }

    private boolean is(Class<?> type, String declaredName) {
        return program.owner(declaredName) != null && program.owner(declaredName).isAssignableFrom(type);
    }
}
