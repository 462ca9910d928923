package propgrade;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds the judge's plain data into values of the types that the student's code takes. */
final class Arguments {
    /** Makes its value anew each time, since student code may change it. */
    interface Builder {
        Object build() throws ReflectiveOperationException;
    }

    private final Program program;
    private final Members members;
    private final List<Object> objects;
    private final Map<String, Constructor<?>> constructors = new HashMap<>();

    Arguments(Program program, Members members, List<Object> objects) {
        this.program = program;
        this.members = members;
        this.objects = objects;
    }

    Builder[] builders(List<Object> data, Type[] types) {
        Builder[] builders = new Builder[data.size()];
        for (int i = 0; i < builders.length; i++) builders[i] = builder(data.get(i), types[i]);
        return builders;
    }

    static Object[] build(Builder[] builders) throws ReflectiveOperationException {
        Object[] values = new Object[builders.length];
        for (int i = 0; i < values.length; i++) values[i] = builders[i].build();
        return values;
    }

    Builder builder(Object data, Type type) {
        Class<?> raw = raw(type);
        if (data instanceof String text && raw != char.class && raw != Character.class) {
            // Never the same object twice, so that == on strings is caught. A scripted result stands in for the
            // student's own, though, and so is built as theirs would be: from literals.
            return Hooks.dialogue == null ? () -> new String(text) : text::intern;
        }
        if (data instanceof List) return collection(Json.list(data), type, Set.class.isAssignableFrom(raw));
        if (!(data instanceof Map)) {
            Object constant = simple(data, raw);
            return () -> constant;
        }
        Map<String, Object> tagged = Json.map(data);
        if (tagged.get("new") instanceof String name) return construction(name, Json.list(tagged.get("args")));
        if (tagged.get("ref") instanceof Long number) return () -> objects.get(number.intValue());
        if (tagged.get("float") instanceof String text) {
            return builder(text.equals("nan") ? Double.NaN : Double.valueOf(text.replace("inf", "Infinity")), type);
        }
        if (tagged.containsKey("set")) return collection(Json.list(tagged.get("set")), type, true);
        return map(Json.list(tagged.get("map")), type);
    }

    private static Object simple(Object data, Class<?> type) {
        if (data instanceof String text) return text.charAt(0);
        if (!(data instanceof Number number)) return data;
        Class<?> primitive = type == int.class ? type : MethodType.methodType(type).unwrap().returnType();
        if (primitive == long.class) return number.longValue();
        if (primitive == short.class) return number.shortValue();
        if (primitive == byte.class) return number.byteValue();
        if (primitive == float.class) return number.floatValue();
        if (primitive == double.class || data instanceof Double) return number.doubleValue();
        return number.intValue();
    }

    Builder construction(String className, List<Object> data) {
        Constructor<?> constructor = constructor(className, data.size());
        if (constructor == null) {
            return () -> { throw new InstantiationException(className + " cannot be constructed"); };
        }
        Builder[] builders = builders(data, constructor.getGenericParameterTypes());
        return () -> constructor.newInstance(build(builders));
    }

    /** The declared constructor with that many parameters; for a provided class, any such. */
    private Constructor<?> constructor(String className, int count) {
        Constructor<?> found = constructors.get(className);
        if (found != null && found.getParameterCount() == count) return found;
        String first = className + "." + className;
        for (String key : List.of(first, first + "/" + count)) {
            if (members.find(key) instanceof Constructor<?> own && own.getParameterCount() == count) return own;
        }
        if (program.written().contains(className)) return null;
        for (Constructor<?> candidate : program.owner(className).getDeclaredConstructors()) {
            boolean copies = count == 1 && List.of(candidate.getParameterTypes()).contains(program.owner(className));
            if (candidate.getParameterCount() == count && !copies) {
                candidate.setAccessible(true);
                constructors.put(className, candidate);
                return candidate;
            }
        }
        return null;
    }

    private Builder collection(List<Object> data, Type type, boolean set) {
        Class<?> raw = raw(type);
        Builder[] parts = new Builder[data.size()];
        for (int i = 0; i < parts.length; i++) parts[i] = builder(data.get(i), part(type, 0));
        if (raw.isArray()) {
            return () -> {
                Object array = Array.newInstance(raw.getComponentType(), parts.length);
                for (int i = 0; i < parts.length; i++) Array.set(array, i, parts[i].build());
                return array;
            };
        }
        return () -> {
            Collection<Object> collection = instance(raw, set ? new LinkedHashSet<>() : new ArrayList<>());
            for (Builder part : parts) collection.add(part.build());
            return collection;
        };
    }

    private Builder map(List<Object> pairs, Type type) {
        List<Builder[]> entries = new ArrayList<>();
        for (Object pair : pairs) entries.add(builders(Json.list(pair), new Type[] {part(type, 0), part(type, 1)}));
        return () -> {
            Map<Object, Object> map = instance(raw(type), new LinkedHashMap<>());
            for (Builder[] entry : entries) map.put(entry[0].build(), entry[1].build());
            return map;
        };
    }

    @SuppressWarnings("unchecked")
    private static <T> T instance(Class<?> type, T usual) throws ReflectiveOperationException {
        return type.isInstance(usual) ? usual : (T) type.getConstructor().newInstance();
    }

    private static Type part(Type type, int index) {
        if (type instanceof ParameterizedType generic) return generic.getActualTypeArguments()[index];
        if (type instanceof GenericArrayType array) return array.getGenericComponentType();
        return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
    }

    private static Class<?> raw(Type type) {
        if (type instanceof Class<?> plain) return plain;
        if (type instanceof ParameterizedType generic) return raw(generic.getRawType());
        return type instanceof GenericArrayType array ? raw(array.getGenericComponentType()).arrayType() : Object.class;
    }
}
