package propgrade;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Carries out the judge's steps: construct, call, and read or write fields. */
final class Steps {
    private interface Step {
        Object run() throws ReflectiveOperationException;
    }

    private static final Json.Raw MISSING = new Json.Raw("{\"missing\":true}");
    private static final int THREAD_PATIENCE_MS = 2000;

    private final Program program;
    private final Members members;
    private final Values values;
    private final Arguments arguments;
    private final Streams streams;
    /** The threads that are not the student's, or null if the source cannot start any. */
    private final Set<Thread> ownThreads;

    Steps(Program program, Members members, Values values, Arguments arguments, Streams streams, Set<Thread> own) {
        this.program = program;
        this.members = members;
        this.values = values;
        this.arguments = arguments;
        this.streams = streams;
        this.ownThreads = own;
    }

    /** A recording repeats few distinct steps many times, so each is resolved once. */
    Json.Raw run(List<Object> steps, List<Object> order, boolean brief) {
        Step[] resolved = new Step[steps.size()];
        StringBuilder out = new StringBuilder("[");
        for (Object number : order) {
            int index = ((Long) number).intValue();
            int start = (out.length() > 1 ? out.append(',') : out).length();
            try {
                if (resolved[index] == null) resolved[index] = resolve(Json.list(steps.get(index)));
                Object result = resolved[index].run();
                if (ownThreads != null) waitForThreads();
                if (result instanceof Json.Raw raw) out.append(raw.text);
                else values.write(result, out);
            } catch (Throwable error) {
                Worker.releaseReserveAfter(error);
                Map<String, Object> reply = Accident.describe(error, program.files, brief);
                out.setLength(start);
                Json.write(reply, out);
                if (reply.containsKey("accident")) break;
            }
        }
        return new Json.Raw(out.append(']').toString());
    }

    private Step resolve(List<Object> step) {
        String action = (String) step.get(0);
        if (action.equals("begin")) return this::begin;
        if (step.get(1) instanceof String className) {
            if (program.owner(className) == null) return () -> MISSING;
            if (action.equals("blank")) return () -> blank(program.owner(className));
            if (members.find((String) step.get(3)) == null) return () -> MISSING;
            return arguments.construction(className, Json.list(step.get(2)))::build;
        }
        int target = step.get(1) == null ? -1 : ((Long) step.get(1)).intValue();
        String key = (String) step.get(2);
        if (action.equals("fields")) return () -> fields(receiver(target), key);
        if (members.find(key) instanceof Method method) return call(target, key, method, step);
        String[] names = key.split("\\.");
        Field field = action.equals("call") ? null : Members.field(program.owner(names[0]), names[1]);
        if (field == null) return () -> MISSING;
        if (action.equals("get")) return () -> field.get(receiver(target));
        Arguments.Builder value = arguments.builder(step.get(3), field.getGenericType());
        return () -> {
            field.set(receiver(target), value.build());
            return null;
        };
    }

    private Object begin() {
        values.forgetObjects();
        streams.size = 0;
        return null;
    }

    private Object receiver(int target) {
        return target < 0 ? null : values.objects.get(target);
    }

    private static Object blank(Class<?> type) throws ReflectiveOperationException {
        Field access = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
        access.setAccessible(true);
        return access.getType().getMethod("allocateInstance", Class.class).invoke(access.get(null), type);
    }

    private Step call(int target, String key, Method method, List<Object> step) {
        Arguments.Builder[] builders = arguments.builders(Json.list(step.get(3)), method.getGenericParameterTypes());
        boolean dropResult = (Boolean) Json.map(members.bindings.get(key)).get("void");
        if ((Boolean) step.get(4)) return () -> watch(receiver(target), method, Arguments.build(builders), dropResult);
        return () -> {
            Object result = method.invoke(receiver(target), Arguments.build(builders));
            return dropResult ? null : result;
        };
    }

    private Object watch(Object receiver, Method method, Object[] given, boolean dropResult)
        throws ReflectiveOperationException {
        streams.kept = new ByteArrayOutputStream();
        try {
            Object result = method.invoke(receiver, given);
            String alias = null;
            for (Field field : Members.fields(receiver == null ? null : receiver.getClass())) {
                if (isArray(result) && Members.read(field, receiver) == result) alias = field.getName();
            }
            return new Json.Raw(Json.write(Json.object("watched", values.encode(dropResult ? null : result),
                "printed", streams.take(), "args", values.encode(given), "alias", alias)));
        } finally {
            streams.kept = null;
        }
    }

    private static boolean isArray(Object value) {
        return value != null && (value.getClass().isArray() || value instanceof Collection);
    }

    private Object fields(Object instance, String className) {
        List<Object> described = new ArrayList<>();
        for (Field field : Members.fields(instance.getClass())) {
            int modifiers = field.getModifiers();
            if (Modifier.isStatic(modifiers) && Modifier.isFinal(modifiers)) continue;
            Object value = Members.read(field, instance);
            boolean declared = members.find(className + "." + field.getName()) instanceof Field;
            described.add(Json.object(
                "name", field.getName(),
                "declared", declared ? field.getName() : null,
                "shared", Modifier.isStatic(modifiers),
                "private", Modifier.isPrivate(modifiers),
                "final", Modifier.isFinal(modifiers),
                "array", isArray(value) || field.getType().isArray(),
                "number", value instanceof Integer || value instanceof Long ? value : null));
        }
        return new Json.Raw(Json.write(Json.object("fields", described)));
    }

    private void waitForThreads() throws InterruptedException {
        for (Thread thread : Worker.threads()) {
            if (ownThreads.contains(thread) || thread.isDaemon()) continue;
            // A thread that spins must be named before the judge's limit on processor time calls it a loop.
            for (int waited = 0; thread.isAlive(); waited += thread.getState() == Thread.State.RUNNABLE ? 40 : 10) {
                if (waited > THREAD_PATIENCE_MS) throw new Accident("thread-left-running", "");
                thread.join(10);
            }
        }
    }
}
