package propgrade;

import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One fresh copy of the student's classes, with statics that no earlier call has touched. */
final class Program extends ClassLoader {
    static final String PACKAGE = "submission.";

    final Map<String, Object> settings;
    /** The names under which the student's own files were compiled. */
    final Set<String> files;
    private final Map<String, Class<?>> owners = new HashMap<>();

    Program(Map<String, Object> settings) {
        super(Program.class.getClassLoader());
        this.settings = settings;
        this.files = Json.map(settings.get("files")).keySet();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Map<String, Object> code = Json.map(settings.get("code"));
        if (!code.containsKey(name)) return super.loadClass(name, resolve);
        synchronized (this) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            if (code.get(name) instanceof String encoded) code.put(name, Base64.getDecoder().decode(encoded));
            byte[] bytes = (byte[]) code.get(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** The class of that declared name, or null. It is not initialised until it is used. */
    Class<?> owner(String declared) {
        Class<?> type = owners.get(declared);
        if (type == null && Json.map(settings.get("classes")).get(declared) instanceof String name) {
            type = named(name);
            owners.put(declared, type);
        }
        return type;
    }

    Class<?> named(String binaryName) {
        try {
            return loadClass(binaryName);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    List<Object> written() {
        return Json.list(settings.get("written"));
    }
}
