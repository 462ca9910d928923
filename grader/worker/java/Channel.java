package propgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.Map;

/** The pipes to the judge. The process ends when they close. */
final class Channel {
    private final BufferedReader requests =
        new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8), 1 << 16);
    private final OutputStream replies = new FileOutputStream(FileDescriptor.out);

    Channel() {
        if (Boolean.getBoolean("propgrade.portable")) watchForTheJudge();
    }

    Map<String, Object> receive() {
        try {
            String line = requests.readLine();
            if (line != null) return Json.map(Json.parse(line));
        } catch (IOException gone) {
            // As at the end of input.
        }
        throw halt();
    }

    void send(Object reply) {
        try {
            replies.write(Json.write(reply).concat("\n").getBytes(UTF_8));
        } catch (IOException gone) {
            throw halt();
        }
    }

    static Error halt() {
        Runtime.getRuntime().halt(0);
        return new AssertionError();
    }

    /** Without a fork server to kill it, a looping process must notice for itself that the judge is gone. */
    private static void watchForTheJudge() {
        ProcessHandle judge = ProcessHandle.current().parent().orElse(null);
        Thread watcher = new Thread(() -> {
            while (judge == null || ProcessHandle.current().parent().filter(judge::equals).isPresent()) {
                java.util.concurrent.locks.LockSupport.parkNanos(200_000_000);
            }
            halt();
        });
        watcher.setDaemon(true);
        watcher.start();
    }
}
