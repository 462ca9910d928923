package propgrade;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    private final Map<String, String> recorded = new HashMap<>();
    private final List<Object> events = new ArrayList<>();
    private List<Object> scripted;
    private boolean over;
    private boolean building;
    private int refusals;
    private int unasked;

    Dialogue(Channel channel, Program program, Members members, Values values, Arguments arguments, Streams streams) {
        this.channel = channel;
        this.program = program;
        this.members = members;
        this.values = values;
        this.arguments = arguments;
        this.streams = streams;
    }

    /** Returns once the judge has asked to end this state. */
    void run(Map<String, Object> request) {
        scripted = Json.list(request.get("script"));
        for (Object key : Json.list(request.get("record"))) {
            if (members.find((String) key) instanceof Method method) {
                String owner = method.getDeclaringClass().getSimpleName();
                recorded.put(owner + "." + method.getName() + "/" + method.getParameterCount(), (String) key);
            }
        }
        streams.kept = new ByteArrayOutputStream();
        Hooks.dialogue = this;
        Throwable outcome = null;
        try {
            callMain();
        } catch (Throwable error) {
            Worker.releaseReserveAfter(error);
            outcome = error;
        }
        try {
            if (!over) finish(outcome);
        } catch (Over expected) {
            // The judge has answered.
        }
        Hooks.dialogue = null;
    }

    private void callMain() throws ReflectiveOperationException {
        for (Object name : Json.list(program.settings.get("main"))) {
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
                method.invoke(receiver, usual ? new Object[] {new String[0]} : new Object[0]);
                return;
            }
        }
        throw new NoSuchMethodException("there is no main(String[] args)");
    }

    /** Tells the judge how the program ended. It never returns. */
    void finish(Throwable error) {
        ask("end", error == null ? Map.of() : Accident.describe(error, program.files, false));
    }

    String nextLine() {
        return (String) ask("line", Map.of()).get("line");
    }

    synchronized Object returned(String method, Object receiver, Object[] given, Object result) {
        String key = recorded.get(method);
        if (key == null || building) return result;
        notePrinted();
        events.add(List.of(key, values.encode(receiver), values.encode(given), values.encode(result)));
        if (result == null || !scripted.contains(key)) {
            if (events.size() >= EVENTS_PER_MESSAGE) ask("nothing", Map.of());
            return result;
        }
        Map<String, Object> answer = ask("value", Map.of());
        if (!answer.containsKey("value")) return result;
        building = true;
        try {
            Method real = (Method) members.find(key);
            Object replacement = arguments.builder(answer.get("value"), real.getGenericReturnType()).build();
            events.add(Json.object("scripted", values.encode(replacement)));
            return replacement;
        } catch (ReflectiveOperationException error) {
            finish(error);
            return null;
        } finally {
            building = false;
        }
    }

    private void notePrinted() {
        if (streams.kept.size() > 0) events.add(streams.take());
    }

    /** If the program now loops in silence, the judge has at least seen what came before. */
    synchronized void passOnLine() {
        if (!over && unasked++ < UNASKED_MESSAGES) flush(null, Map.of());
    }

    private void flush(String want, Map<String, Object> details) {
        notePrinted();
        Map<String, Object> message = Json.object("events", events, "want", want);
        message.putAll(details);
        channel.send(message);
        events.clear();
    }

    private synchronized Map<String, Object> ask(String want, Map<String, Object> details) {
        if (!over) {
            unasked = 0;
            flush(want, details);
            Map<String, Object> answer = channel.receive();
            if (!answer.containsKey("op")) return answer;
            over = true;
        }
        if (++refusals > 100) throw Channel.halt(); // A retry loop swallows even errors.
        throw new Over();
    }
}
