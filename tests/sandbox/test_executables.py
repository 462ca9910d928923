"""Real executables and a real compiler, against files and sockets that the tests set up."""

import os
import socket
import sys
from contextlib import closing
from dataclasses import dataclass, field

import msgspec
import psutil
import pytest
from support import ROOT, wait_for

from grader.model.spec import Limits
from grader.sandbox.executables.launch import supervisor_for
from grader.sandbox.executables.patches import as_patch
from grader.sandbox.executables.settings import Executable
from grader.sandbox.executables.terminal import Terminal
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import Stopped
from grader.sandbox.protocol import messages
from grader.sandbox.tools import find_tool, run_tool

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines workers")

SOURCE = rb"""
#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define ON(name) if (!strcmp(argv[1], name))
char line[20000];
int tell(int failed) { return printf("%s", failed ? strerror(errno) : "allowed"), 0; }
void hoard(void) { memset(malloc(20 << 20), 1, 20 << 20); }
int main(int argc, char **argv) {
    ON("echo") for (;;) {
        printf("> ");
        if (!fgets(line, sizeof line, stdin)) return 3;
        printf("%zu\n", strlen(line));
    }
    ON("streams") for (int i = 0; i < 50; i++) fprintf(i % 2 ? stderr : stdout, "%d\n", i);
    ON("copy") {
        freopen("in.txt", "r", stdin);
        fputs(fgets(line, 99, stdin), fopen("out.txt", "w"));
        remove("data.txt");
    }
    ON("pause") sleep(1000), printf("%s", argv[0]);
    ON("address") printf("%p", (void *) &argc);
    ON("null") *(volatile int *) 0 = 1;
    ON("overrun") ((char *) malloc(argc))[argc] = 1;
    ON("flood") for (;;) puts("and again, and again, and again, and again, and again, and again");
    ON("loop") for (puts("before");;);
    ON("hoard") for (int i = 0; i < 15; i++) hoard();
    ON("hoard and ask") for (;; getchar()) hoard();
    ON("fill") for (FILE *file = fopen("big", "w");;) fwrite(line, 1, sizeof line, file);
    ON("read") return tell(!fopen(argv[2], "r"));
    ON("write") return tell(!fopen(argv[2], "a"));
    ON("write beside itself") {
        readlink("/proc/self/exe", line, 999);
        return tell(!fopen(strcat(line, ".note"), "w"));
    }
    ON("fork") return tell(fork() < 0);
    ON("signal") return tell(kill(getppid(), 0) < 0);
    ON("connect") {
        struct sockaddr_in to = {AF_INET, htons(atoi(argv[2])), {htonl(INADDR_LOOPBACK)}};
        int own = socket(AF_INET, SOCK_STREAM, 0);
        return tell(own < 0 || connect(own, (struct sockaddr *) &to, sizeof to) < 0);
    }
    ON("environment") return tell(0), getenv("PATH") || getenv("HOME");
}
"""
LIMITS = Limits(memory_mb=128, file_mb=1)


def compiled(launcher, source, *flags, **options):
    command = [find_tool(["gcc"], ""), "-w", *flags, "it.c", "-o", "it"]
    return run_tool(launcher, command, {"it.c": source}, ["it"], **options)


@pytest.fixture(scope="module")
def launchers():
    with closing(Launcher()) as confined, closing(Launcher(portable=True)) as portable:
        yield {"confined": confined, "portable": portable}


@pytest.fixture(scope="module")
def executables(launchers):
    plain, sanitized = (compiled(launchers["confined"], SOURCE, *flags) for flags in ([], ["-fsanitize=address"]))
    assert plain.status == sanitized.status == 0, plain.output + sanitized.output
    options = {"ASAN_OPTIONS": "detect_leaks=0"}
    return {
        "plain": Executable(["./it"], plain.files),
        "sanitized": Executable(["./it"], sanitized.files, options, is_sanitized=True),
    }


@dataclass
class Played:
    screen: list = field(default_factory=list)
    """Each is a stream or "typed", and the text."""
    last: messages.Events | None = None
    stopped: str = ""

    @property
    def text(self):
        return "".join(f"[{text}]" if kind == "typed" else text for kind, text in self.screen)


@pytest.fixture
def play(launchers, executables):
    def play(*arguments, typed=(), files=(), data="", build="plain", on="confined", patch=None):
        launch, settings = supervisor_for({"it": executables[build]}, LIMITS)
        worker, played, lines = launchers[on].start(launch), Played(), iter(typed)

        def ask(request, answer, seconds=20):
            if request:
                worker.send(msgspec.json.encode(request))
            return msgspec.json.decode(worker.receive(seconds), type=answer)

        try:
            ask(messages.Load(settings, [], {}, 1 << 16, "", data), messages.Loaded)
            ask(messages.Fresh({}, False, 0, patch=patch), messages.Ready)
            request = messages.Main([], [], "it", list(map(str, arguments)), dict(files))
            while not played.last or played.last.want != "end":
                played.last = ask(request, messages.Events, 0.3 if arguments == ("loop",) else 20)
                played.screen += [(event.stream, event.text) for event in played.last.events]
                request = messages.Line(next(lines, None)) if played.last.want == "line" else None
                played.screen += [("typed", request.text)] if request else []
        except Stopped as stop:
            played.stopped = stop.reason
            assert stop.reason != "process-died", worker.log()
        finally:
            family = psutil.Process(worker.pid).children(recursive=True)
            worker.stop()
        wait_for(lambda: all(map(is_gone, family)), seconds=10)
        return played

    return play


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


everywhere = pytest.mark.parametrize("on", ["confined", "portable"])


@everywhere
def test_a_prompt_comes_before_each_line_that_is_read(play, on):
    played = play("echo", typed=["ab", "", "é\x03\x04\x7f\r", "x" * 10_000], on=on)
    assert played.text == f"> [ab]3\n> []1\n> [é\x03\x04\x7f\r]7\n> [{'x' * 10_000}]10001\n> [None]"
    assert (played.last.status, played.last.ending) == (3, None)


def test_the_two_streams_keep_their_order(play):
    assert play("streams").screen == [("stderr" if n % 2 else "stdout", f"{n}\n") for n in range(50)]


@everywhere
def test_files_go_in_and_come_out(play, launchers, tmp_path, on):
    (tmp_path / "data.txt").write_text("given")
    data = str(launchers[on].share(tmp_path, ("data.txt",)))
    played = play("copy", files={"in.txt": b"one\ntwo\n"}, data=data, on=on)
    assert played.last.files == messages.Files({"in.txt": b"one\ntwo\n", "out.txt": b"one\n"}, ["data.txt"])
    assert played.screen == []  # It read a file in place of its input, so nothing was typed.


def test_a_pause_is_skipped_and_a_run_repeats(play):
    assert play("pause").text == "./it"
    assert play("address").text == play("address").text


def test_a_patch_stands_in_for_the_loaded_build(play, executables):
    assert play("overrun").last.status == 0
    script = Executable(["./it", "null"], executables["plain"].files)
    assert play("overrun", patch=as_patch({"it": script})).last.ending.kind == "crash"


@everywhere
@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        ("null", "crash", "a segmentation fault"),
        ("fill", "crash", "a larger file"),
        ("flood", "endless-output", ""),
        ("hoard", "out-of-memory", ""),
    ],
)
def test_an_accident_is_named(play, on, fault, kind, words):
    played = play(fault, on=on)
    assert (played.stopped or played.last.ending.kind) == kind
    assert not words or words in played.last.ending.message
    assert len(played.text) <= 1 << 16


@everywhere
def test_a_loop_is_stopped_and_what_came_before_is_kept(play, on):
    played = play("loop", on=on)
    assert (played.stopped, played.text) == ("endless-loop", "before\n")


def test_a_sanitizer_works_and_memory_is_still_limited(play):
    played = play("overrun", build="sanitized")
    assert played.last.status == 1 and "heap-buffer-overflow" in played.text and "propgrade-" not in played.text
    played = play("hoard and ask", typed=[""] * 100, build="sanitized")
    assert played.stopped == "out-of-memory"


@pytest.mark.parametrize("build", ["plain", "sanitized"])
def test_a_program_reaches_only_its_own_folder(play, tmp_path, build):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    for path in (secret, ROOT / "pyproject.toml", f"/proc/{os.getpid()}/cmdline", "/dev/ptmx"):
        assert play("read", path, build=build).text == "Permission denied"
    assert play("write", secret, build=build).text == "Permission denied"
    assert play("write beside itself", build=build).text == "Permission denied"
    assert play("write", "own.txt", build=build).text == "allowed"
    assert play("environment", build=build).last.status == 0


def test_a_program_opens_no_connection_and_starts_no_process(play):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert play("connect", server.getsockname()[1]).text == "Operation not permitted"
    assert play("fork").text == play("signal").text == "Operation not permitted"


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can hand a worker to another user")
def test_a_program_runs_as_another_user(play, launchers, monkeypatch):
    monkeypatch.setenv("PROPGRADE_WORKER_USER", "nobody")
    with closing(Launcher()) as launcher:
        monkeypatch.setitem(launchers, "nobody", launcher)
        assert play("echo", typed=["ab"], on="nobody").text == "> [ab]3\n> [None]"
        assert play("copy", files={"in.txt": b"one\n"}, on="nobody").screen == []
        assert "heap-buffer-overflow" in play("overrun", build="sanitized", on="nobody").text
        assert "other-user" in launcher.protections


def test_pipes_do_where_there_is_no_terminal(monkeypatch):
    monkeypatch.delattr(os, "openpty")
    with closing(Terminal()) as terminal:
        terminal.type("ab")
        terminal.go_on_typing()
        assert not terminal.needs_a_line and os.read(terminal.stdin, 9) == b"ab\n" and terminal.needs_a_line
        terminal.type(None)
        assert os.read(terminal.stdin, 9) == b"" and not terminal.needs_a_line


@pytest.mark.parametrize("line", ['#include "{}"', 'asm(".incbin \\"{}\\"");'])
def test_a_compiler_reads_no_other_file(launchers, tmp_path, line):
    secret = tmp_path / "secret.h"
    secret.write_text("int secret;")
    source = (line.format(secret) + "\nint main(void) {}").encode()
    assert compiled(launchers["portable"], source).status == 0
    assert compiled(launchers["confined"], source, readable=[str(secret)]).status == 0
    refused = compiled(launchers["confined"], source)
    assert refused.status == 1 and "secret.h" in refused.output and not refused.files


def test_a_tool_writes_no_other_file_and_opens_no_connection(launchers, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        for script in (f"echo > {tmp_path}/new", f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"):
            assert run_tool(launchers["confined"], [find_tool(["bash"], ""), "-c", script], {}).status == 1
    assert not list(tmp_path.iterdir())


@everywhere
def test_a_tool_that_never_ends_is_stopped_with_all_that_it_started(launchers, tmp_path, on):
    script = f"(while :; do :; done) & wait # {tmp_path}"
    assert run_tool(launchers[on], [find_tool(["bash"], ""), "-c", script], {}, seconds=0.2).status is None
    wait_for(lambda: all(script not in (each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"])), 10)
