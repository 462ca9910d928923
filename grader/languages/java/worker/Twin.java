package propgrade;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;

/**
 * How a solution is to differ from itself in this state, as another right program might, and the clock that it then
 * reads. TwinWriter and Reverser put the hooks into its code. Floats, Ints, Reversed and Chance do the rest.
 */
public final class Twin {
    /** They differ in every part, in the season and in whether it is a weekend or a leap year. */
    private static final String EARLY = "1988-01-03T02:04:06Z";
    private static final String LATE = "2071-08-19T22:47:31Z";
    private static final long SHORT_JUMP_MILLIS = 13;
    private static final long LONG_JUMP_MILLIS = 61_300;

    static Messages.Leanings leanings;
    /** A float was moved, a draw was made or the clock was read. */
    static boolean hasLeaned;
    private static long readings;

    private Twin() {}

    static void become(Messages.Leanings wanted) {
        leanings = wanted;
        hasLeaned = false;
        readings = 0;
    }

    public static long currentTimeMillis() {
        if (leanings.clock() == 0) return System.currentTimeMillis();
        hasLeaned = true;
        if (leanings.clock() < 0) return Instant.parse(EARLY).toEpochMilli() + ++readings * SHORT_JUMP_MILLIS;
        return Instant.parse(LATE).toEpochMilli() + ++readings * LONG_JUMP_MILLIS;
    }

    public static long nanoTime() {
        return leanings.clock() == 0 ? System.nanoTime() : currentTimeMillis() * 1_000_000;
    }

    public static Clock clock() {
        return clock(ZoneOffset.UTC);
    }

    public static Clock clock(ZoneId zone) {
        return Clock.fixed(Instant.ofEpochMilli(currentTimeMillis()), zone);
    }

    public static Clock clock(Clock given) {
        return clock(given.getZone());
    }

    public static <C extends Calendar> C setToNow(C calendar) {
        calendar.setTimeInMillis(currentTimeMillis());
        return calendar;
    }
}
