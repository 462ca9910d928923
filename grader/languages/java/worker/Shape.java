package propgrade;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A type with its variables filled in as far as they are known. It says whether a 3 is to be an int or a Long. */
record Shape(Class<?> raw, List<Shape> parts) {
    static final Shape ANYTHING = new Shape(Object.class, List.of());

    static Shape of(Type type, Map<Type, Shape> variables) {
        if (type instanceof Class<?> plain) {
            return new Shape(plain, plain.isArray() ? List.of(of(plain.getComponentType(), variables)) : List.of());
        }
        if (type instanceof ParameterizedType generic) {
            return new Shape((Class<?>) generic.getRawType(), all(generic.getActualTypeArguments(), variables));
        }
        if (type instanceof GenericArrayType array) {
            Shape element = of(array.getGenericComponentType(), variables);
            return new Shape(element.raw.arrayType(), List.of(element));
        }
        if (type instanceof WildcardType wildcard) {
            Type[] lower = wildcard.getLowerBounds();
            return of(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0], variables);
        }
        if (variables.containsKey(type)) return variables.get(type);
        // A bound such as Comparable<T> mentions its own variable, so its arguments are left out.
        Type bound = ((TypeVariable<?>) type).getBounds()[0];
        return of(bound instanceof ParameterizedType generic ? generic.getRawType() : bound, variables);
    }

    static List<Shape> all(Type[] types, Map<Type, Shape> variables) {
        List<Shape> shapes = new ArrayList<>();
        for (Type type : types) shapes.add(of(type, variables));
        return shapes;
    }

    Shape part(int index) {
        return index < parts.size() ? parts.get(index) : ANYTHING;
    }

    /** What the variables of this class, and of all that it extends, stand for. */
    Map<Type, Shape> variables() {
        Map<Type, Shape> variables = new HashMap<>();
        for (int i = 0; i < parts.size() && !raw.isArray(); i++) {
            variables.put(raw.getTypeParameters()[i], parts.get(i));
        }
        List<Type> supertypes = new ArrayList<>(List.of(raw.getGenericInterfaces()));
        if (raw.getSuperclass() != null && raw.getSuperclass() != Object.class) {
            supertypes.add(raw.getGenericSuperclass());
        }
        for (Type supertype : supertypes) variables.putAll(of(supertype, variables).variables());
        return variables;
    }

    /** The one abstract method of an interface that a lambda can implement, or null. */
    static Method functionalMethod(Class<?> type) {
        Method found = null;
        for (Method method : type.isInterface() ? type.getMethods() : new Method[0]) {
            boolean everyObjectHasIt = method.getName().equals("equals") && method.getParameterCount() == 1;
            if (!Modifier.isAbstract(method.getModifiers()) || everyObjectHasIt) continue;
            if (found != null) return null;
            found = method;
        }
        return found;
    }
}
