package propgrade;

import java.util.concurrent.atomic.LongAdder;

/** Counts the lines that student code runs. Ticks puts the calls of it into the source. */
public final class Counter {
    private static boolean counting;
    private static long lines;
    private static final LongAdder LINES_OF_THREADS = new LongAdder();

    private Counter() {}

    /** Short enough for the JVM to inline it. */
    public static void tick(int more) {
        if (counting) lines += more;
    }

    /** Several times slower, so it is only for code that may start threads. */
    public static void tickSafely(int more) {
        if (counting) LINES_OF_THREADS.add(more);
    }

    /** Turns counting on or off, and gives the number of lines so far. */
    static long turn(boolean on) {
        counting = on;
        return lines + LINES_OF_THREADS.sum();
    }

    static void reset() {
        counting = false;
        lines = 0;
        LINES_OF_THREADS.reset();
    }

    /** Java initialises a class at its first use, and that work is no part of the call which happens to come first. */
    static void initialiseUncounted(Class<?> type) throws ClassNotFoundException {
        if (!counting) return;
        turn(false);
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } finally {
            turn(true);
        }
    }
}
