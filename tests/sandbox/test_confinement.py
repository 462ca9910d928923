"""Each guard is tried from inside a real worker, against files and sockets that the test sets up."""

import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from support import GRADER, ROOT, grade, in_high_card, wait_for, write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux confines workers")


def outcome_of(code):
    """What stops `code` in a worker, or "RuntimeError: allowed"."""
    result = grade(
        in_high_card(f"import os, socket, subprocess\n{code}\nraise RuntimeError('allowed')"), only=["high-card"]
    )
    return result.items[0].failures[0].message.removeprefix("high_card threw ")


@linux_only
def test_the_result_lists_the_protections():
    assert {"landlock", "seccomp", "processes", "memory", "file-size"} <= set(grade(in_high_card("pass")).protections)


@linux_only
def test_a_worker_reads_and_writes_only_its_own_folder(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    installed = os.path.join(os.path.dirname(os.__file__), "site-packages", "README.txt")
    unreadable = [secret, ROOT / "reference/hand/python/hand.py", pytest.__file__, f"/proc/{os.getpid()}/environ"]
    for path in unreadable + [installed] * os.path.exists(installed):
        assert outcome_of(f"open({str(path)!r}).read()").startswith("PermissionError")
    for code in (
        "open({!r}, 'w')",
        "os.remove({!r})",
        "os.chmod({!r}, 0o777)",
        "os.utime({!r})",
        "os.truncate({!r}, 0)",
    ):
        assert outcome_of(code.format(str(secret))).startswith("PermissionError")
    assert secret.read_text() == "secret"
    assert outcome_of("open('own', 'w').write('x')\nimport decimal, sqlite3") == "RuntimeError: allowed"
    assert "too large" in outcome_of("open('big', 'wb').write(bytes(20 * 2**20))")


@linux_only
def test_a_worker_opens_no_connection_and_starts_no_process():
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        assert outcome_of(f"socket.socket().connect({address})").startswith("PermissionError")
        assert outcome_of(f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {address})").startswith(
            "PermissionError"
        )
    for code in ("os.fork()", "subprocess.run(['true'])", f"os.kill({os.getpid()}, 0)"):
        assert outcome_of(code).startswith("PermissionError")
    assert outcome_of("import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))").startswith("ValueError")


def test_a_worker_inherits_no_variables():
    assert outcome_of("raise KeyError(dict(os.environ))") == "KeyError: {}"


@linux_only
def test_a_worker_inherits_no_socket_to_the_judge():
    code = (
        "import stat\nfor number in filter(os.path.exists, range(1024)):\n"
        "    assert not stat.S_ISSOCK(os.fstat(number).st_mode)"
    )
    assert outcome_of(code) == "RuntimeError: allowed"


def test_no_file_passes_from_one_check_to_the_next():
    files = in_high_card("open('left', 'w').close()")
    files["hand.py"] = files["hand.py"].replace("for k in", "assert not __import__('os').listdir()\n        for k in")
    assert grade(files).total == 115


@linux_only
@pytest.mark.parametrize("options", [[], ["--portable"]])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_run(tmp_path, stop, options):
    folder = write(
        tmp_path / "work", {"hand.py": "class Hand:\n    def __init__(self, n):\n        while n != -0.5: n += 1\n"}
    )
    command = [*GRADER, "grade", folder, "--assignment", "hand", *options]
    grader = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(tmp_path)}
    )

    def family_with_a_looping_worker():
        try:
            family = psutil.Process(grader.pid).children(recursive=True)
            return family if any(child.cpu_times().user > 0.4 for child in family) else None
        except psutil.NoSuchProcess:
            return None

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    try:
        family = wait_for(family_with_a_looping_worker)
    finally:
        grader.send_signal(stop)
    assert b"Traceback" not in grader.communicate()[1]
    assert wait_for(lambda: all(map(gone, family)), seconds=10)
