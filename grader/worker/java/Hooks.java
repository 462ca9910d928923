package propgrade;

/** What the rewritten student code calls. */
public final class Hooks {
    /** Ends the name of a method whose own name has gone to its recording wrapper. */
    static final String RENAMED = "$real";

    /** One flag for each statement. */
    public static boolean[] reached = new boolean[0];

    static Dialogue dialogue;

    private Hooks() {}

    public static void exit(int status) {
        if (dialogue != null) dialogue.finish(new Accident("exit", ""));
        throw new Accident("exit", "");
    }

    /** A dramatic pause should not slow the grading. */
    public static void sleep(Object... duration) throws InterruptedException {}

    public static Error setAside(String method) {
        return new Accident("does-not-compile", method);
    }

    public static Object returned(String method, Object receiver, Object[] arguments, Object result) {
        return dialogue == null ? result : dialogue.returned(method, receiver, arguments, result);
    }
}
