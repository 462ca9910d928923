package propgrade;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Every message between this worker and the judge, as grader/sandbox/protocol/messages.py defines them. No other class knows
 * a key. The judge leaves out a field that has its default value.
 */
final class Messages {
    private Messages() {}

    /** The code, and what to do with it. Its settings are those of grader/languages/java/tools/wire.py. */
    record Load(Map<String, Object> code, Map<String, Object> paths, Map<String, Object> binaryNames,
        Map<String, Object> mainClasses, List<Object> statements, boolean startsThreads, boolean touchesJvm,
        boolean assertions, List<Object> classes, Map<String, Object> valueClasses, long outputLimit, boolean counted,
        List<Object> classpath, String data) {}

    record Target(String owner, String name, boolean isField, boolean isVoid, String identity) {}

    /** Any kind of step. Each kind uses only some of the fields. */
    record Step(String kind, String member, String owner, String operation, Object target, List<Object> arguments,
        Object value, boolean watch, boolean counting, Map<String, Object> files, List<Object> lines) {}

    record Fresh(Map<String, Target> targets, Long seed, Map<String, Object> script, Map<String, Object> patch,
        Tracing tracing, long ticks, Leanings twin) {}

    /** The judge's Twin. */
    record Leanings(int floats, int order, int chance, int clock, int overflow) {}

    record Budget(long ticks) {}

    record Tracing(boolean recording, boolean watching, long withValues) {}

    record Describe(List<Object> owners) {}

    record TakeSteps(List<Step> steps, List<Object> order, boolean large) {}

    record Main(List<Object> record, List<Object> script, String program, List<Object> arguments,
        Map<String, Object> files) {}

    record RunTests(Map<String, Object> files, List<Object> only, List<Object> skip, Map<String, Object> code,
        Map<String, Object> paths, Map<String, Object> classes, Map<String, Object> ticks) {}

    record End() {}

    record Answer(Object value) {}

    record Throw(String name, String message) {}

    record Exhausted() {}

    record Line(String text) {}

    record Proceed(boolean recording) {}

    static Load load(Map<String, Object> message) {
        Map<String, Object> own = Json.map(message.get("settings"));
        return new Load(Json.map(own.get("code")), Json.map(own.get("paths")), Json.map(own.get("binary_names")),
            map(own, "main_classes"), list(own, "statements"), flag(own, "starts_threads"), flag(own, "touches_jvm"),
            flag(own, "assertions"), list(message, "classes"), Json.map(message.get("value_classes")),
            (Long) message.get("output_limit"), flag(own, "counted"), list(own, "classpath"), text(message, "data"));
    }

    static Object request(Map<String, Object> message) {
        return switch (text(message, "is")) {
            case "Fresh" -> new Fresh(targets(map(message, "targets")), (Long) map(message, "chance").get("seed"),
                map(map(message, "chance"), "script"), map(message, "patch"), tracing(message),
                (Long) message.getOrDefault("ticks", Long.MAX_VALUE), leanings(map(message, "twin")));
            case "Budget" -> new Budget((Long) message.get("ticks"));
            case "Describe" -> new Describe(list(message, "owners"));
            case "TakeSteps" -> new TakeSteps(steps(list(message, "steps")), list(message, "order"), flag(message, "large"));
            case "Main" -> new Main(list(message, "record"), list(message, "script"),
                (String) message.getOrDefault("program", ""), list(message, "arguments"), map(message, "files"));
            case "RunTests" -> new RunTests(map(message, "files"), Json.list(message.get("only")), list(message, "skip"),
                map(map(message, "setup"), "code"), map(map(message, "setup"), "paths"),
                map(map(message, "setup"), "classes"), map(message, "ticks"));
            case "Answer" -> new Answer(message.get("value"));
            case "Throw" -> new Throw(text(message, "name"), text(message, "message"));
            case "Exhausted" -> new Exhausted();
            case "Line" -> new Line(text(message, "text"));
            case "Proceed" -> new Proceed(flag(message, "recording"));
            default -> new End();
        };
    }

    private static Tracing tracing(Map<String, Object> fresh) {
        Map<String, Object> wanted = map(fresh, "tracing");
        return new Tracing(fresh.containsKey("tracing"), flag(wanted, "watch"), (Long) wanted.getOrDefault("with_values", 0L));
    }

    private static Leanings leanings(Map<String, Object> twin) {
        return new Leanings(number(twin, "floats"), number(twin, "order"), number(twin, "chance"), number(twin, "clock"),
            number(twin, "overflow"));
    }

    private static int number(Map<String, Object> message, String key) {
        return ((Long) message.getOrDefault(key, 0L)).intValue();
    }

    private static Map<String, Target> targets(Map<String, Object> byKey) {
        Map<String, Target> targets = new HashMap<>();
        for (Map.Entry<String, Object> entry : byKey.entrySet()) {
            Map<String, Object> target = Json.map(entry.getValue());
            targets.put(entry.getKey(), new Target(text(target, "owner"), text(target, "name"),
                text(target, "how").equals("field"), flag(target, "void"), text(target, "identity")));
        }
        return targets;
    }

    private static List<Step> steps(List<Object> objects) {
        List<Step> steps = new ArrayList<>();
        for (Object object : objects) {
            Map<String, Object> step = Json.map(object);
            steps.add(new Step(text(step, "is"), text(step, "member"), text(step, "owner"), text(step, "operation"),
                step.get("target"), list(step, "arguments"), step.get("value"), flag(step, "watch"),
                flag(step, "counting"), map(step, "files"), list(step, "lines")));
        }
        return steps;
    }

    private static String text(Map<String, Object> message, String key) {
        return (String) message.get(key);
    }

    private static boolean flag(Map<String, Object> message, String key) {
        return Boolean.TRUE.equals(message.get(key));
    }

    private static List<Object> list(Map<String, Object> message, String key) {
        return Json.list(message.getOrDefault(key, List.of()));
    }

    private static Map<String, Object> map(Map<String, Object> message, String key) {
        return Json.map(message.getOrDefault(key, Map.of()));
    }

    /** A message with no fields, such as Ready. */
    static Map<String, Object> bare(String kind) {
        return Json.object("is", kind);
    }

    /** Nearly every reply is a Returned, so its value is written straight into the batch, between these. */
    static final String BEFORE_A_VALUE = "{\"is\":\"Returned\",\"value\":";
    static final String AFTER_A_VALUE = "}";

    static Map<String, Object> observed(Object value, String stdout, String stderr, Object arguments, String exposed) {
        return Json.object("is", "Observed", "value", value, "stdout", stdout, "stderr", stderr,
            "arguments", arguments, "keywords", Map.of(), "exposed", exposed);
    }

    static Map<String, Object> frame(Object file, int line, String function) {
        return Json.object("file", file, "line", line, "function", function);
    }

    static Map<String, Object> raised(List<String> lineage, String message, List<Object> trace) {
        return Json.object("is", "Raised", "lineage", lineage, "message", message, "trace", trace);
    }

    static Map<String, Object> accident(String kind, String message, List<Object> trace) {
        return Json.object("is", "Accident", "kind", kind, "message", message, "trace", trace);
    }

    static boolean isAccident(Map<String, Object> reply) {
        return reply.get("is").equals("Accident");
    }

    static Map<String, Object> unfit(String reason, boolean isObject) {
        return Json.object("is", "Unfit", "reason", reason, "is_object", isObject);
    }

    static Map<String, Object> fieldFacts(String name, String declared, boolean shared, boolean isPrivate,
        boolean isFinal, boolean array, Object number) {
        return Json.object("name", name, "declared", declared, "shared", shared, "private", isPrivate,
            "final", isFinal, "array", array, "number", number);
    }

    static Map<String, Object> fieldList(List<Object> fields) {
        return Json.object("is", "FieldList", "fields", fields);
    }

    static Map<String, Object> inspected(List<String> classes, boolean isAbstract) {
        return Json.object("is", "Inspected", "classes", classes, "abstract", isAbstract);
    }

    static Map<String, Object> counted(Long total) {
        return Json.object("is", "Counted", "total", total);
    }

    static Map<String, Object> route(List<Object> lines, List<Object> comparisons) {
        return Json.object("is", "Route", "lines", lines, "comparisons", comparisons);
    }

    static Map<String, Object> reads(List<Object> places) {
        return Json.object("is", "Reads", "places", places);
    }

    static Map<String, Object> replies(Json.Raw replies) {
        return Json.object("is", "Replies", "replies", replies);
    }

    static Map<String, Object> callBack(long number, Object arguments) {
        return Json.object("is", "CallBack", "number", number, "arguments", arguments);
    }

    static Map<String, Object> described(Map<String, Object> owners) {
        return Json.object("is", "Described", "owners", owners, "errors", List.of());
    }

    static Map<String, Object> ended(Map<String, Object> lines, boolean spent, List<Object> visits, long mostTicks,
        Map<String, Object> route, boolean leaned) {
        Map<String, Object> reached = new HashMap<>();
        for (String path : lines.keySet()) {
            List<Object> pairs = new ArrayList<>();
            for (Object line : Json.list(lines.get(path))) pairs.add(List.of(line, line));
            reached.put(path, pairs);
        }
        return Json.object("is", "Ended", "reached", reached, "spent", spent, "visits", visits, "most_ticks", mostTicks,
            "route", route, "leaned", leaned);
    }

    static Map<String, Object> output(String stream, String text) {
        return Json.object("is", "Output", "stream", stream, "text", text);
    }

    static Map<String, Object> recorded(String member, Object receiver, Object arguments, Object result) {
        return Json.object(
            "is", "Recorded", "member", member, "receiver", receiver, "arguments", arguments, "result", result);
    }

    static Map<String, Object> scripted(Object result) {
        return Json.object("is", "Scripted", "result", result);
    }

    static Map<String, Object> events(List<Object> events, String want) {
        return Json.object("is", "Events", "events", events, "want", want);
    }

    /** The fields that the last Events of a program has besides. */
    static Map<String, Object> ending(Object ending, int status, Object files) {
        return Json.object("ending", ending, "status", status, "files", files);
    }

    static Map<String, Object> testBegan(String name, String handle, String title) {
        return Json.object("is", "TestBegan", "name", name, "handle", handle, "title", title);
    }

    static Map<String, Object> testEnded(String outcome, Object error, Object frames, String expected, String actual) {
        return Json.object("is", "TestEnded", "outcome", outcome, "error", error, "test_frames", frames,
            "expected", expected, "actual", actual);
    }

    static Map<String, Object> groupFailed(String name, Object error) {
        return Json.object("is", "GroupFailed", "name", name, "error", error);
    }

    static final int MAX_FILES = 2000;
    static final long MAX_FILE_BYTES = 16 << 20;

    static Map<String, Object> files(Map<String, Object> contents, List<String> removed, boolean tooMuch) {
        return Json.object("is", "Files", "contents", contents, "removed", removed, "too_much", tooMuch);
    }
}
