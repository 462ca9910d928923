package propgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JDK has no JSON. This reads only what the judge writes, so it does not validate. */
final class Json {
    /** Text that is JSON already. */
    static final class Raw {
        final CharSequence text;

        Raw(CharSequence text) {
            this.text = text;
        }
    }

    private final byte[] text;
    private int at;

    private Json(byte[] text) {
        this.text = text;
    }

    /** The bytes are overwritten. */
    static Object parse(byte[] text) {
        return new Json(text).value();
    }

    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) map.put((String) keysAndValues[i], keysAndValues[i + 1]);
        return map;
    }

    @SuppressWarnings("unchecked")
    static Map<String, Object> map(Object value) {
        return (Map<String, Object>) value;
    }

    @SuppressWarnings("unchecked")
    static List<Object> list(Object value) {
        return (List<Object>) value;
    }

    private Object value() {
        switch (text[at]) {
            case '{':
                Map<String, Object> map = new LinkedHashMap<>();
                while (nextElement('}')) {
                    String key = string();
                    at++;
                    map.put(key, value());
                }
                return map;
            case '[':
                List<Object> list = new ArrayList<>();
                while (nextElement(']')) list.add(value());
                return list;
            case '"':
                return string();
            case 't':
                at += 4;
                return Boolean.TRUE;
            case 'f':
                at += 5;
                return Boolean.FALSE;
            case 'n':
                at += 4;
                return null;
            default:
                return number();
        }
    }

    /** Steps over an opening bracket or a comma, and says whether an element follows. */
    private boolean nextElement(char close) {
        if (text[at++] == close) return false;
        if (text[at] != close) return true;
        at++;
        return false;
    }

    private Object number() {
        int start = at;
        boolean whole = true;
        long digits = 0;
        for (byte c; (c = text[at]) != ',' && c != ']' && c != '}'; at++) {
            if (c >= '0' && c <= '9') digits = digits * 10 + (c - '0');
            else if (at > start) whole = false;
        }
        if (!whole) return Double.valueOf(new String(text, start, at - start, UTF_8));
        return Long.valueOf(text[start] == '-' ? -digits : digits);
    }

    private String string() {
        int start = ++at;
        int end = start;
        // Escapes only ever shrink, so the text is unescaped in place. The judge escapes nothing beyond ASCII.
        for (byte c; (c = text[at++]) != '"'; text[end++] = c) {
            if (c != '\\') continue;
            c = text[at++];
            if (c == 'u') {
                c = (byte) Integer.parseInt(new String(text, at, 4, UTF_8), 16);
                at += 4;
            } else if ("nrtbf".indexOf(c) >= 0) {
                c = (byte) "\n\r\t\b\f".charAt("nrtbf".indexOf(c));
            }
        }
        return new String(text, start, end - start, UTF_8);
    }

    static String write(Object value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    static void write(Object value, StringBuilder out) {
        if (value instanceof Raw raw) {
            out.append(raw.text);
        } else if (value instanceof String string) {
            quote(string, out);
        } else if (value instanceof Map<?, ?> map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                quote((String) entry.getKey(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof Iterable<?> parts) {
            String separator = "";
            out.append('[');
            for (Object part : parts) {
                write(part, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else {
            out.append(value);
        }
    }

    /** A lone surrogate becomes a question mark when the line is encoded. */
    static void quote(String string, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < string.length(); i++) {
            char c = string.charAt(i);
            if (c == '"' || c == '\\') out.append('\\').append(c);
            else if (c == '\n') out.append("\\n");
            else if (c < ' ') out.append(c < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(c));
            else out.append(c);
        }
        out.append('"');
    }
}
