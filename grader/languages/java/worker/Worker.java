package propgrade;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The JVM worker's main loop. It serves one student, with a new class loader for each fresh state. */
public final class Worker {
    private static final int THREAD_PATIENCE_MS = 2000;

    /** Given up when memory runs out, so that the accident can still be reported. */
    private static byte[] reserve = new byte[1 << 19];

    private final Channel channel = new Channel();
    private final Messages.Load load = Messages.load(channel.receive());
    private final Map<String, Object> loadedCode = new LinkedHashMap<>(load.code());
    private final Set<Thread> ownThreads = load.startsThreads() ? threads() : null;
    private Steps steps;

    public static void main(String[] arguments) {
        Worker worker = new Worker();
        worker.channel.send(Messages.bare("Loaded"));
        while (true) worker.serveOneState((Messages.Fresh) worker.nextRequest());
    }

    static void releaseReserveAfter(Throwable error) {
        if (error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError) reserve = null;
    }

    static Set<Thread> threads() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        return new HashSet<>(Arrays.asList(threads).subList(0, Thread.enumerate(threads)));
    }

    /** Waits for the threads that student code started, and says whether they ended. */
    static boolean threadsEnd(Set<Thread> own) throws InterruptedException {
        for (Thread thread : threads()) {
            if (own.contains(thread) || thread.isDaemon()) continue;
            // One that is running is left to the budget and the limit on time, which a busy machine does not change.
            for (int waited = 0; thread.isAlive(); waited += thread.getState() == Thread.State.RUNNABLE ? 0 : 10) {
                if (waited > THREAD_PATIENCE_MS) return false;
                thread.join(10);
            }
        }
        return true;
    }

    private void serveOneState(Messages.Fresh fresh) {
        Locale.setDefault(Locale.US);
        Ticks.reset(load.statements().size(), fresh.ticks());
        Route.reset(load.statements().size());
        Twin.become(fresh.twin());
        Trace.reset(fresh.tracing(), load.paths());
        load.code().clear();
        load.code().putAll(fresh.patch().isEmpty() ? loadedCode : fresh.patch());
        Switch.chosen = load.code().remove(Switch.KEY) instanceof String number ? Integer.parseInt(number) : -1;
        Program program = new Program(load, load.code());
        Streams streams = new Streams(load.outputLimit());
        Members members = new Members(program, fresh.targets());
        Values values = new Values(program);
        Arguments arguments = new Arguments(program, members, values, this::ask);
        Folder folder = new Folder(load.data());
        steps = new Steps(channel, program, members, values, arguments, streams, folder, ownThreads);
        Chance.reset(fresh.seed(), fresh.script().keySet(), (name, given, result) -> {
            List<Object> sent = new ArrayList<>(List.of(result));
            sent.addAll(List.of(given));
            return arguments.lent.callBack((Long) fresh.script().get(name), sent.toArray(), result.getClass());
        });
        channel.send(Messages.bare("Ready"));
        Object request = nextRequest();
        while (request instanceof Messages.Describe wanted) request = ask(describe(program, wanted.owners()));
        if (request instanceof Messages.Main main) {
            new Dialogue(channel, program, members, values, arguments, streams, folder, ownThreads).run(main);
        }
        boolean ranTests = request instanceof Messages.RunTests;
        if (request instanceof Messages.RunTests tests) {
            folder.write(tests.files());
            new Suite(channel, load, streams, tests).run();
            nextRequest();
        }
        program.closeJars();
        // A class loader does not contain threads, nor the JDK's own state, so then only a new JVM is fresh.
        boolean spent =
            ranTests || reserve == null || load.touchesJvm()
            || (ownThreads != null && !ownThreads.containsAll(threads()));
        channel.send(
            Messages.ended(Ticks.lines(load), spent, Trace.visits(), Ticks.mostSpent(), Route.take(load), Twin.hasLeaned));
    }

    private Object ask(Map<String, Object> message) {
        channel.send(message);
        return nextRequest();
    }

    /** The next that is not dealt with here. Steps may come even from deep inside a call, while a lent function runs. */
    private Object nextRequest() {
        while (true) {
            Object request = requestWithBudget(channel);
            if (request instanceof Messages.TakeSteps batch) steps.run(batch);
            else return request;
        }
    }

    /** The next request, with a whole budget of ticks to answer it. The judge may send a new budget first. */
    static Object requestWithBudget(Channel channel) {
        while (true) {
            Object request = Messages.request(channel.receive());
            Ticks.renew();
            if (request instanceof Messages.Budget budget) Ticks.beginWith(budget.ticks());
            else return request;
        }
    }

    private static Map<String, Object> describe(Program program, List<Object> names) {
        Map<String, Object> owners = new LinkedHashMap<>();
        for (Object name : names) {
            Class<?> owner = program.owner((String) name);
            if (owner != null) owners.put((String) name, Descriptions.of(owner));
        }
        return Messages.described(owners);
    }
}
