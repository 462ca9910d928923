package propgrade;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Runs the student's main. What it prints and calls goes to the judge, which answers each request for input. */
final class Dialogue {
    /** Unwinds the student's code once the judge has seen enough. */
    private static final class Over extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final int EVENTS_PER_MESSAGE = 200;
    private static final int UNASKED_MESSAGES = 20;

    private final Channel channel;
    private final Program program;
    private final Members members;
    private final Values values;
    private final Arguments arguments;
    private final Streams streams;
    private final Folder folder;
    /** The threads that are not the student's, or null if the source cannot start any. */
    private final Set<Thread> ownThreads;
    final Queue<Thread> shutdownHooks = new ConcurrentLinkedQueue<>();
    private final Map<String, String> recorded = new HashMap<>();
    private final List<Object> events = new ArrayList<>();
    private List<Object> scripted;
    private boolean over;
    private boolean recording = true;
    private int refusals;
    private int unasked;

    Dialogue(Channel channel, Program program, Members members, Values values, Arguments arguments, Streams streams,
        Folder folder, Set<Thread> ownThreads) {
        this.channel = channel;
        this.program = program;
        this.members = members;
        this.values = values;
        this.arguments = arguments;
        this.streams = streams;
        this.folder = folder;
        this.ownThreads = ownThreads;
    }

    /** Returns once the judge has asked to end this state. */
    void run(Messages.Main request) {
        scripted = request.script();
        for (Object key : request.record()) {
            if (members.find((String) key) instanceof Method method) {
                String owner = method.getDeclaringClass().getSimpleName();
                recorded.put(owner + "." + method.getName() + "/" + method.getParameterCount(), (String) key);
            }
        }
        streams.listen(true);
        folder.write(request.files());
        Hooks.dialogue = this;
        Chance.script = (name, given, result) -> note(name, null, given, result, result.getClass());
        Throwable outcome = null;
        try {
            callMain(request);
            if (ownThreads != null) Worker.threadsEnd(ownThreads);
        } catch (Throwable error) {
            Worker.releaseReserveAfter(error);
            outcome = error;
        }
        try {
            if (!over) finish(outcome, outcome == null ? 0 : 1);
        } catch (Over expected) {
            // The judge has answered.
        }
        Hooks.dialogue = null;
    }

    private void callMain(Messages.Main request) throws ReflectiveOperationException {
        for (Object name : Json.list(program.load.mainClasses().get(request.program()))) {
            Class<?> type = program.named((String) name);
            for (Method method : type.getDeclaredMethods()) {
                Class<?>[] parameters = method.getParameterTypes();
                boolean usual = Arrays.equals(parameters, new Class<?>[] {String[].class});
                if (!method.getName().equals("main") || (parameters.length > 0 && !usual)) continue;
                Object receiver = null;
                if (!Modifier.isStatic(method.getModifiers())) {
                    Constructor<?> constructor = type.getDeclaredConstructor();
                    constructor.setAccessible(true);
                    receiver = constructor.newInstance();
                }
                method.setAccessible(true);
                method.invoke(receiver, usual ? new Object[] {request.arguments().toArray(new String[0])} : new Object[0]);
                return;
            }
        }
        throw new NoSuchMethodException("there is no main(String[] args)");
    }

    /** Tells the judge how the program ended. It never returns. */
    void finish(Throwable error, int status) {
        Map<String, Object> ending = error == null ? null : Accident.describe(error, program.load.paths());
        if (Ticks.stopped) ending = Accident.endlessLoop();
        boolean isOrderly = !over && (ending == null || !Messages.isAccident(ending));
        for (Thread hook; isOrderly && (hook = shutdownHooks.poll()) != null;) {
            try {
                hook.run();
            } catch (Accident accident) {
                finish(accident, 1);
            } catch (RuntimeException ignored) {
                // It changes nothing about how a real program ends.
            }
        }
        ask("end", Messages.ending(ending, status, isOrderly ? folder.read() : null));
    }

    String nextLine() {
        return ((Messages.Line) ask("line", Map.of())).text();
    }

    synchronized Object returned(String method, Object receiver, Object[] given, Object result) {
        String key = recorded.get(method);
        if (key == null) return result;
        return note(key, receiver, given, result, ((Method) members.find(key)).getGenericReturnType());
    }

    private synchronized Object note(String key, Object receiver, Object[] given, Object result, Type resultType) {
        if (!recording) return result;
        notePrinted();
        events.add(Messages.recorded(key, values.encode(receiver), values.encodeEach(given), values.encode(result)));
        boolean replaceable = result != null && scripted.contains(key);
        if (!replaceable && events.size() < EVENTS_PER_MESSAGE) return result;
        Object answer = ask(replaceable ? "value" : "go-ahead", Map.of());
        if (answer instanceof Messages.Proceed proceed) {
            recording = proceed.recording();
            return result;
        }
        recording = false; // Building the scripted object is not the program's doing.
        try {
            Shape wanted = Shape.of(resultType, Map.of());
            Object replacement = arguments.build(((Messages.Answer) answer).value(), wanted);
            events.add(Messages.scripted(values.encode(replacement)));
            return replacement;
        } catch (ReflectiveOperationException | Arguments.Unfit error) {
            finish(error, 1);
            return null;
        } finally {
            recording = true;
        }
    }

    private void notePrinted() {
        for (Streams.Piece piece : streams.take()) events.add(Messages.output(piece.stream(), piece.text()));
    }

    /** If the program now loops in silence, the judge has at least seen what came before. */
    synchronized void passOnLine() {
        if (!over && unasked++ < UNASKED_MESSAGES) flush(null, Map.of());
    }

    private void flush(String want, Map<String, Object> ending) {
        notePrinted();
        Map<String, Object> message = Messages.events(events, want);
        message.putAll(ending);
        if (Trace.recording && "value".equals(want)) {
            message.put("stack", Accident.trace(new Throwable(), program.load.paths(), false));
        }
        channel.send(message);
        events.clear();
    }

    private synchronized Object ask(String want, Map<String, Object> ending) {
        if (!over) {
            // The program may have caught the Accident, and want to go on.
            if (Ticks.stopped && !want.equals("end")) Ticks.stop();
            unasked = 0;
            flush(want, ending);
            Object answer = Worker.requestWithBudget(channel);
            if (!(answer instanceof Messages.End)) return answer;
            over = true;
        }
        if (++refusals > 100) throw Channel.halt(); // A retry loop swallows even errors.
        throw new Over();
    }
}
