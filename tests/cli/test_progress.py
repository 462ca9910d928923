"""Long commands show a terminal that they are at work."""

import os
import pty
import subprocess
from contextlib import suppress

from support import GRADER, RIGHT, run, write


def on_a_terminal(*words, cwd):
    screen, terminal = pty.openpty()
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    shown = b""
    with subprocess.Popen([*GRADER, *words], cwd=cwd, env=env, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        with suppress(OSError):  # That is how Linux says that the other end has closed.
            while chunk := os.read(screen, 65536):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode()


def test_a_terminal_gets_a_bar_and_a_pipe_gets_none(tmp_path):
    write(tmp_path, {"count.py": RIGHT})
    assert "Making the assignment" in on_a_terminal("new", "lab", "--from", "count.py", cwd=tmp_path)
    assert "Making the handout" in on_a_terminal("handout", "lab", "--out", "given", cwd=tmp_path)
    piped = run("handout", "lab", "--out", "again", cwd=tmp_path)
    assert piped.returncode == 0 and "Making the handout" not in piped.stdout + piped.stderr
