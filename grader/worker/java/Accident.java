package propgrade;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Thrown into student code. Not an Exception, so that an ordinary handler does not swallow it. */
final class Accident extends Error {
    private static final long serialVersionUID = 1;
    private static final int MAX_FRAMES = 8;
    private static final int MAX_MESSAGE = 300;

    final String kind;

    Accident(String kind, String detail) {
        super(detail);
        this.kind = kind;
    }

    /** A brief reply leaves out what differs between two right solutions: the message and the place. */
    static Map<String, Object> describe(Throwable error, Set<String> files, boolean brief) {
        while (error instanceof InvocationTargetException && error.getCause() != null) error = error.getCause();
        String kind = kindOf(error);
        Map<String, Object> reply =
            kind == null ? Json.object("raised", lineage(error)) : Json.object("accident", kind);
        if (brief) return reply;
        String message = message(error);
        if ("static-initialiser".equals(kind)) {
            // Only the first use of the class shows the cause; later ones would word it differently.
            error = error instanceof ExceptionInInitializerError && error.getCause() != null ? error.getCause() : null;
            message = error == null ? "an exception" : error.getClass().getSimpleName();
        }
        reply.put("message", message);
        reply.put("trace", error == null ? List.of() : trace(error, files, "endless-recursion".equals(kind)));
        return reply;
    }

    private static String kindOf(Throwable error) {
        if (error instanceof Accident accident) return accident.kind;
        if (error instanceof StackOverflowError) return "endless-recursion";
        if (error instanceof OutOfMemoryError) return "out-of-memory";
        boolean failedBefore = error instanceof NoClassDefFoundError && message(error).contains("initialize");
        return error instanceof ExceptionInInitializerError || failedBefore ? "static-initialiser" : null;
    }

    private static List<String> lineage(Throwable error) {
        List<String> names = new ArrayList<>();
        for (Class<?> type = error.getClass(); type != Object.class; type = type.getSuperclass()) {
            if (!type.isAnonymousClass()) names.add(type.getSimpleName());
        }
        return names;
    }

    private static String message(Throwable error) {
        try {
            String text = error.getMessage();
            text = text == null ? "" : text.replace(Program.PACKAGE, "").replace(Hooks.RENAMED, "");
            return text.length() > MAX_MESSAGE ? text.substring(0, MAX_MESSAGE) + "... (cut)" : text;
        } catch (Throwable overridden) {
            return "";
        }
    }

    private static List<List<Object>> trace(Throwable error, Set<String> files, boolean recursion) {
        List<List<Object>> frames = new ArrayList<>();
        String wrapper = null;
        for (StackTraceElement frame : error.getStackTrace()) {
            if (!frame.getClassName().startsWith(Program.PACKAGE) || !files.contains(frame.getFileName())) continue;
            String name = frame.getMethodName();
            boolean skipped = name.equals(wrapper);
            wrapper = name.endsWith(Hooks.RENAMED) ? name.replace(Hooks.RENAMED, "") : null;
            name = name.replace(Hooks.RENAMED, "").replace("<clinit>", "a static initialiser");
            if (name.equals("<init>")) name = frame.getClassName().replaceAll(".*[.$]", "");
            if (!skipped) frames.add(List.of(frame.getFileName(), frame.getLineNumber(), name));
        }
        // Where the stack runs out varies, so a recursion shows only the first of the calls that repeat.
        if (recursion) {
            List<Object> first = null;
            for (List<Object> frame : frames.subList(frames.size() / 2, frames.size())) {
                if (first == null || frame.toString().compareTo(first.toString()) < 0) first = frame;
            }
            return first == null ? List.of() : List.of(first);
        }
        return frames.subList(0, Math.min(frames.size(), MAX_FRAMES));
    }
}
