package propgrade;

import java.util.concurrent.atomic.LongAdder;

/** Counts the lines that student code runs. Ticks puts the calls of it into the source. */
public final class Counter {
    /** The thread that makes the judge's calls, while it counts. It needs no lock, which would cost far more. */
    private static Thread counting;
    private static long ofThatThread;
    private static final LongAdder OF_OTHER_THREADS = new LongAdder();

    private Counter() {}

    /** Short enough for the JVM to inline it, so that code which is not being counted loses little time. */
    public static void tick(int lines) {
        if (counting != null) add(lines);
    }

    private static void add(int lines) {
        if (Thread.currentThread() == counting) ofThatThread += lines;
        else OF_OTHER_THREADS.add(lines);
    }

    /** Turns counting on or off, and gives the number of lines so far. */
    static long turn(boolean on) {
        counting = on ? Thread.currentThread() : null;
        return ofThatThread + OF_OTHER_THREADS.sum();
    }

    static void reset() {
        counting = null;
        ofThatThread = 0;
        OF_OTHER_THREADS.reset();
    }

    /** Java initialises a class at its first use, and that work is no part of the call which happens to come first. */
    static void initialiseUncounted(Class<?> type) throws ClassNotFoundException {
        if (counting == null) return;
        turn(false);
        try {
            Class.forName(type.getName(), true, type.getClassLoader());
        } finally {
            turn(true);
        }
    }
}
