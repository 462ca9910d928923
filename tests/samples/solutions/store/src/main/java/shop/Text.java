package shop;

import java.util.*;
import java.util.function.*;
import java.util.stream.Collectors;

/** Helpers for text. 🙂 */
public final class Text {
    public static final int WIDTH = 10, MARGIN = 2;
    private static final char FILL = '.';
    private static final String[] SECRET = {"x", "y"};
    private static int calls;

    private Text() {}

    /**
     * Pads to the usual width, so {@code pad("a;b")} gives "a;b.......".
     */
    public static String pad(String text) { return pad(text, WIDTH); }

    // Pads on the right. For example: Text.pad("ab", 4) -> "ab..", and it's never cut.
    public static String pad(String text, int width) // the real one
    {
        assert (width >= 0) : "negative";
        refuseNull(text);
        return text + repeat(FILL, width - text.length());
    }

    public static String pad(int number, int width) { return pad("" + number, width); }

    // return Character.toString(c);
    static String repeat(char c, int times) { return ("" + c).repeat(Math.max(times, 0)); }

    private static void refuseNull(Object value) {
        if (value == null) throw new IllegalArgumentException(SECRET[calls++ % 2]);
    }

    public static <Item extends Comparable<Item>> Item largest(List<? extends Item> items) {
        return Collections.max(items);
    }

    public static List<String> keep(List<String> words, Predicate<String> test) {
        return words.stream().filter(test).collect(Collectors.toList());
    }

    public static int twice(IntUnaryOperator f, int from) { return f.applyAsInt(f.applyAsInt(from)); }

    public static long sum(int... values) { return Arrays.stream(values).sum(); }

    public static boolean has(char letter, java.util.Map<Character, Double> weights, int grid[][]) {
        return weights.containsKey(letter) && grid.length > 0;
    }

    public static boolean is(int n) { return n == WIDTH; }

    public static int next(Scanner in) { return in.nextInt(); }

    public static int ask() { return new Scanner(System.in).nextInt(); }

    public static void main(String[] args) {
        int[][] grid = {{1, 2}, {}};
        System.out.println("sum: " + sum(1, -2, MARGIN) + sum(new int[] {7}) + has('"', Map.of('a', 1.5d), grid));
        List<String> words = new ArrayList<>(Arrays.asList("new int[] {", "true"));
        if (keep(words, w -> w.isEmpty()).isEmpty()) System.out.println(largest(List.of(3, 9)));
    }
}
