package propgrade;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Runs a JUnit suite, and tells the judge as each test begins and ends. The worker is built without JUnit, so a bridge
 * to it, from the folder `bridges`, is compiled with the tests.
 */
public final class Suite {
    public interface Bridge {
        /** With null for `only`, it runs every test. */
        void run(List<Class<?>> classes, Set<Object> only, Suite suite);
    }

    private static final int MAX_SHOWN = 2000;
    private static final int SETTLING_MS = 200;

    private final Channel channel;
    private final Streams streams;
    private final Messages.RunTests request;
    private final Program program;
    private final Set<Thread> ownThreads = Worker.threads();
    private boolean isInATest;
    private long budgetBetweenTests;

    Suite(Channel channel, Messages.Load load, Streams streams, Messages.RunTests request) {
        this.channel = channel;
        this.streams = streams;
        this.request = request;
        Map<String, Object> code = new HashMap<>(load.code());
        code.putAll(request.code());
        program = new Program(load, code);
        program.setDefaultAssertionStatus(true); // As Maven and Gradle run tests.
    }

    void run() {
        Thread.currentThread().setContextClassLoader(program);
        for (String version : request.classes().keySet()) {
            try {
                List<Class<?>> classes = new ArrayList<>();
                for (Object name : Json.list(request.classes().get(version))) classes.add(program.named((String) name));
                Bridge bridge = (Bridge) program.named("bridges.JUnit" + version).getConstructor().newInstance();
                bridge.run(classes, request.only() == null ? null : new LinkedHashSet<>(request.only()), this);
            } catch (Throwable error) { // JUnit lets an OutOfMemoryError end the whole run.
                Worker.releaseReserveAfter(error);
                if (isInATest) failed(error, null, null);
                else groupFailed("", error);
            }
        }
        if (program.wasAskedForCode) {
            doubt("inspection", "A test opens the source or the class file of the code, where it should only call it.");
        }
        // What runs in the search is no part of any test, so it must not show in a trace.
        Class<?> culprit = Trace.visits().isEmpty() ? Equality.classThatEqualsAnything(program) : null;
        if (culprit != null) doubt("equality", "An object of the class " + culprit.getSimpleName() + " equals anything.");
        channel.send(Messages.bare("TestsOver"));
    }

    private void doubt(String kind, String reason) {
        channel.send(Json.object("is", "Doubt", "kind", kind, "reason", reason));
    }

    /** Such as `Outer::Inner`, for a class's binary name. */
    public static String nameOf(String className) {
        return className.substring(className.lastIndexOf('.') + 1).replace("$", "::");
    }

    /** Whether a test has taken an earlier worker with it, and is not to be tried again. */
    public boolean isGivenUp(String handle) {
        return request.skip().stream().anyMatch(each -> each.equals(handle) || ((String) each).startsWith(handle + "/"));
    }

    /** `method` is the test's own, or null if it has none. */
    public void began(String name, String handle, String title, Method method) {
        Object budget = request.ticks().getOrDefault(handle, request.ticks().getOrDefault(name, request.ticks().get("")));
        budgetBetweenTests = Ticks.beginWith((Long) budget);
        isInATest = true;
        streams.install();
        Map<String, Object> message = new LinkedHashMap<>(Messages.testBegan(name, handle, title));
        if (method != null) message.putAll(Gradescope.settingsOf(method));
        channel.send(message);
    }

    public void ended(String outcome) {
        send(Messages.testEnded(outcome, null, List.of(), null, null));
    }

    public void failed(Throwable error, String expected, String actual) {
        Throwable cause = accidentBehind(error);
        List<Object> frames = Accident.trace(error, request.paths(), false);
        Object described = Accident.describe(cause, program.load.paths());
        boolean compares = cause == error && expected != null && actual != null;
        send(Messages.testEnded("failed", described, frames, compares ? cut(expected) : null, compares ? cut(actual) : null));
    }

    public void groupFailed(String name, Throwable error) {
        channel.send(Messages.groupFailed(name, Accident.describe(accidentBehind(error), program.load.paths())));
        Ticks.stopped = false;
        Ticks.renew();
    }

    private void send(Map<String, Object> ended) {
        // A test that has looped fails, whatever it has made of that.
        if (Ticks.stopped) ended = Messages.testEnded("failed", Accident.endlessLoop(), ended.get("test_frames"), null, null);
        if (isInATest) Ticks.beginWith(budgetBetweenTests);
        isInATest = false;
        channel.send(ended);
        if (isAThreadSpinning()) throw Channel.halt(); // The judge starts another worker for the rest.
    }

    /** A test's own timeout leaves the loop running, and its time must not be charged to the tests after it. */
    private boolean isAThreadSpinning() {
        for (Thread thread : Worker.threads()) {
            if (ownThreads.contains(thread) || thread == Thread.currentThread()) continue;
            try {
                if (thread.getState() == Thread.State.RUNNABLE) thread.join(SETTLING_MS);
            } catch (InterruptedException interrupted) {
                return true;
            }
            if (thread.getState() == Thread.State.RUNNABLE) return true;
        }
        return false;
    }

    /** assertThrows wraps what it did not expect, even an accident or the exception of a stub. */
    private static Throwable accidentBehind(Throwable error) {
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < 10; depth++, cause = cause.getCause()) {
            boolean isOfAStub = error instanceof AssertionError && cause instanceof UnsupportedOperationException;
            if (cause instanceof Accident || isOfAStub) return cause;
        }
        return error;
    }

    private static String cut(String text) {
        return text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) : text;
    }
}
