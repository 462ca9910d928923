package propgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/** The pipes to the judge. The process ends when they close. */
final class Channel {
    private final InputStream requests = new FileInputStream(FileDescriptor.in);
    private final byte[] buffer = new byte[1 << 16];
    private int at;
    private int filled;
    private final OutputStream replies = new FileOutputStream(FileDescriptor.out);

    Channel() {
        if (Boolean.getBoolean("propgrade.portable")) watchForTheJudge();
    }

    Map<String, Object> receive() {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        try {
            while (filled >= 0) {
                int start = at;
                while (at < filled && buffer[at] != '\n') at++;
                line.write(buffer, start, at - start);
                if (at++ < filled) return Json.map(Json.parse(line.toByteArray()));
                at = 0;
                filled = requests.read(buffer);
            }
        } catch (IOException gone) {
            // As at the end of input.
        }
        throw halt();
    }

    void send(Object reply) {
        try {
            StringBuilder line = new StringBuilder();
            Json.write(reply, line);
            replies.write(line.append('\n').toString().getBytes(UTF_8));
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
