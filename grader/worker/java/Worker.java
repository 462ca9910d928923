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
    /** Given up when memory runs out, so that the accident can still be reported. */
    private static byte[] reserve = new byte[1 << 19];

    private final Channel channel = new Channel();
    private final Map<String, Object> settings = channel.receive();
    private final Set<Thread> ownThreads = (Boolean) settings.get("threads") ? threads() : null;

    public static void main(String[] arguments) {
        Worker worker = new Worker();
        worker.channel.send(Json.object("files", worker.settings.get("files")));
        while (true) worker.serveOneState(worker.channel.receive());
    }

    static void releaseReserveAfter(Throwable error) {
        if (error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError) reserve = null;
    }

    static Set<Thread> threads() {
        Thread[] threads = new Thread[Thread.activeCount() + 16];
        return new HashSet<>(Arrays.asList(threads).subList(0, Thread.enumerate(threads)));
    }

    private void serveOneState(Map<String, Object> fresh) {
        Locale.setDefault(Locale.US);
        Hooks.reached = new boolean[Json.list(settings.get("statements")).size()];
        Program program = new Program(settings);
        Streams streams = new Streams((Long) settings.get("output_limit"));
        Members members = new Members(program, Json.map(fresh.get("bindings")));
        Values values = new Values(program);
        Arguments arguments = new Arguments(program, members, values.objects);
        Steps steps = new Steps(program, members, values, arguments, streams, ownThreads);
        channel.send(Map.of());
        for (boolean open = true; open; ) {
            Map<String, Object> request = channel.receive();
            switch ((String) request.get("op")) {
                case "run" -> channel.send(steps.run(
                    Json.list(request.get("steps")), Json.list(request.get("order")), (Boolean) request.get("brief")));
                case "describe" -> channel.send(describe(program));
                case "main" -> {
                    new Dialogue(channel, program, members, values, arguments, streams).run(request);
                    open = false;
                }
                default -> open = false;
            }
        }
        // A class loader does not contain threads, nor the JDK's own state, so then only a new JVM is fresh.
        boolean spent = reserve == null || (Boolean) settings.get("touches_jvm")
            || (ownThreads != null && !ownThreads.containsAll(threads()));
        channel.send(Json.object("reached", reached(), "spent", spent));
    }

    private static Map<String, Object> describe(Program program) {
        Map<String, Object> classes = new LinkedHashMap<>();
        for (Object name : program.written()) {
            Class<?> owner = program.owner((String) name);
            if (owner != null) classes.put((String) name, Members.describe(owner));
        }
        return Json.object("classes", classes, "errors", List.of());
    }

    private Map<String, Object> reached() {
        Map<String, Object> lines = new LinkedHashMap<>();
        List<Object> statements = Json.list(settings.get("statements"));
        for (int i = 0; i < statements.size(); i++) {
            if (!Hooks.reached[i]) continue;
            List<Object> place = Json.list(statements.get(i));
            lines.putIfAbsent((String) place.get(0), new ArrayList<>());
            Json.list(lines.get(place.get(0))).add(List.of(place.get(1), place.get(1)));
        }
        return lines;
    }
}
