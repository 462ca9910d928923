import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.*;
import java.util.function.*;

/** One small piece of ordinary code for each kind of value. */
public class Zoo {
    static byte[] flipped(byte[] data) { return new byte[] {data[1], data[0]}; }

    static BigInteger square(BigInteger n) { return n.multiply(n); }

    static LocalDate due(LocalDate day) { return day.plusDays(14); }

    static BigDecimal doubled(BigDecimal price) { return price.add(price); }

    static Optional<String> first(List<String> words) { return words.stream().findFirst(); }

    static int orZero(Optional<Integer> count) { return count.orElse(0); }

    static Map<List<Integer>, Set<Long>> byCorner(Set<List<Integer>> points) {
        Map<List<Integer>, Set<Long>> corners = new HashMap<>();
        for (List<Integer> point : points) corners.put(point, Set.of((long) point.get(0)));
        return corners;
    }

    static long sum(int[] values) { return Arrays.stream(values).asLongStream().sum(); }

    static int largest(List<Integer> values) { return Collections.max(values); }

    static int[] upto(int n) { return java.util.stream.IntStream.range(0, n).toArray(); }

    static int count(int... values) { return values.length; }

    static Iterator<Integer> evens(int start) { return java.util.stream.Stream.iterate(start, n -> n + 2).iterator(); }

    static Function<Long, Long> adder(long amount) { return x -> x + amount; }

    static int twice(IntUnaryOperator f, int x) { return f.andThen(f).applyAsInt(x); }

    static List<String> keep(Predicate<String> test, List<String> words) { return words.stream().filter(test).toList(); }

    static Money dearest(List<Money> all, ToIntFunction<Money> key) { return Collections.max(all, Comparator.comparingInt(key)); }

    static int root(int x) {
        if (x < 0) throw new IllegalArgumentException(x + " is negative");
        return (int) Math.sqrt(x);
    }

    static void shout(String text) {
        System.err.println("working");
        System.out.println(text.toUpperCase());
    }

    static Map<String, List<Money>> wallets(String name) { return Map.of(name, List.of(new Money(name.length()))); }

    static Node push(Node head, int value) { return new Node(value, head); }

    static Animal adopt() { return new Dog(); }

    static String hear(Noisy source) { return source.noise(); }

    static Size other(Size size) { return size == Size.SMALL ? Size.LARGE : Size.SMALL; }

    static Point mirror(Point point) { return new Point(point.y(), point.x()); }

    static class Node {
        int value;
        Node rest;

        Node(int value, Node rest) {
            this.value = value;
            this.rest = rest;
        }
    }
}

class Money implements Comparable<Money> {
    private final int cents;

    Money(int cents) { this.cents = cents; }

    int cents() { return cents; }

    public int compareTo(Money other) { return cents - other.cents; }

    public String toString() { return cents + "c"; }
}

class Pile<T> implements Iterable<T> {
    private final LinkedList<T> items = new LinkedList<>();

    void push(T item) { items.addFirst(item); }

    int size() { return items.size(); }

    T get(int index) { return items.get(index); }

    public Iterator<T> iterator() { return items.iterator(); }
}

interface Noisy {
    String noise();

    default String twice() { return noise() + noise(); }
}

abstract class Animal implements Noisy {}

class Dog extends Animal {
    public String noise() { return "woof"; }
}

enum Size {
    SMALL, LARGE;

    int price() { return ordinal() + 2; }
}

record Point(int x, int y) {}
