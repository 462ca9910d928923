package propgrade;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Listens to the ticks of the student's code: for the last lines that a case ran, or for all that it ever ran. */
final class Trace {
    private static final int MAX_VISITS = 5000;
    private static final int MAX_PARTS = 8;
    private static final int MAX_TEXT = 40;
    /** The stack is slow to read, and a function that recurses does so within this many visits of one of its lines. */
    private static final int MAX_LOOKS = 200;
    /** A ring. An endless recursion can overflow the stack inside a collection's own method, and leave that broken. */
    private static final Object[] VISITS = new Object[MAX_VISITS];
    private static final Set<Object> WATCHED = new LinkedHashSet<>();
    private static final Map<List<Object>, Integer> LOOKS = new HashMap<>();

    private static Map<String, Object> paths;
    private static long withValues;
    private static long recorded;
    private static long count;
    private static long call;
    static boolean recording;
    private static boolean watching;
    private static boolean describing;
    private static String entry;

    private Trace() {}

    static void reset(Messages.Tracing tracing, Map<String, Object> filePaths) {
        paths = filePaths;
        withValues = tracing.withValues();
        recording = tracing.recording();
        watching = tracing.watching();
        recorded = 0;
        WATCHED.clear();
        call = 0;
        beginCall();
    }

    static void beginCall() {
        call++;
        count = 0;
        entry = null;
        LOOKS.clear();
    }

    static synchronized List<Object> visits() {
        if (watching) return new ArrayList<>(WATCHED);
        List<Object> last = new ArrayList<>();
        for (long at = Math.max(recorded - MAX_VISITS, 0); at < recorded; at++) last.add(VISITS[(int) (at % MAX_VISITS)]);
        return last;
    }

    /** `variables` holds each one's name and then its value. */
    static synchronized void visit(String file, int line, String function, Object self, Object[] variables) {
        // A toString of the student's may be the very thing that is wrong, so it is not used to show a value.
        if (describing) throw new UnsupportedOperationException();
        if (watching) watch(file, line, function);
        if (watching || !recording) return;
        if (entry == null) entry = function;
        String values = ++count <= withValues ? values(self, variables) : "";
        VISITS[(int) (recorded % MAX_VISITS)] = List.of(paths.get(file), line, function, entry, call, values);
        recorded++;
    }

    private static void watch(String file, int line, String function) {
        if (LOOKS.merge(List.of(file, line), 1, Integer::sum) > MAX_LOOKS) return;
        List<String> methods = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(frames -> frames
            .filter(frame -> Program.loaded(frame.getDeclaringClass()))
            .map(frame -> frame.getClassName() + "." + frame.getMethodName() + frame.getDescriptor())
            .limit(MAX_LOOKS).toList());
        boolean isRecursive = methods.size() > 1 && methods.lastIndexOf(methods.get(0)) > 0;
        WATCHED.add(List.of(paths.get(file), line, function, "", 0, "", isRecursive));
    }

    private static String values(Object self, Object[] variables) {
        List<String> parts = new ArrayList<>();
        describing = true;
        try {
            for (int i = 0; i < variables.length; i += 2) parts.add(variables[i] + " = " + brief(variables[i + 1], 0));
            for (Field field : Members.fields(self == null ? null : self.getClass())) {
                if (Modifier.isStatic(field.getModifiers())) continue;
                parts.add("this." + field.getName() + " = " + brief(Members.read(field, self), 0));
            }
        } finally {
            describing = false;
        }
        return String.join(", ", parts.subList(0, Math.min(parts.size(), MAX_PARTS)));
    }

    private static String brief(Object value, int depth) {
        if (value == null) return "null";
        if (value instanceof Character) return "'" + value + "'";
        try {
            if (value instanceof Collection<?> items) return elements(items.toArray(), depth);
            if (value.getClass().isArray()) return elements(value, depth);
            String text = value.toString();
            boolean isAddress = !(value instanceof String) && text.matches(".*@[0-9a-f]+");
            text = (text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text).replace("\n", "\\n");
            if (!isAddress && !(value instanceof java.util.Scanner)) return value instanceof String ? '"' + text + '"' : text;
        } catch (RuntimeException unusable) {
            // Its class is all that can be said of it.
        }
        return "<" + (value.getClass().isSynthetic() ? "lambda" : value.getClass().getSimpleName()) + ">";
    }

    private static String elements(Object array, int depth) {
        List<String> parts = new ArrayList<>();
        int length = Array.getLength(array);
        for (int i = 0; i < Math.min(length, depth < 2 ? MAX_PARTS : 0); i++) parts.add(brief(Array.get(array, i), depth + 1));
        if (parts.size() < length) parts.add("...");
        return "[" + String.join(", ", parts) + "]";
    }
}
