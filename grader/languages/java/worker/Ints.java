package propgrade;

/**
 * The arithmetic of ints in a twin. A right program may work in longs or doubles, so an answer that is only what it is
 * because an int wrapped round is unfair. A result that stops at the end of the range shows that, and still makes a hash.
 */
public final class Ints {
    private Ints() {}

    public static int plus(int left, int right) {
        return narrowed((long) left + right);
    }

    public static int minus(int left, int right) {
        return narrowed((long) left - right);
    }

    public static int multiply(int left, int right) {
        return narrowed((long) left * right);
    }

    private static int narrowed(long exact) {
        if (exact == (int) exact || Twin.leanings.overflow() == 0) return (int) exact;
        return exact < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
    }
}
