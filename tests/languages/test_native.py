"""C and C++ through the real compiler and sanitizers: what a beginner is told, and what their code cannot do."""

import os
import re
import shutil
import socket
import sys
import zipfile
from types import SimpleNamespace

import pytest
from course_support import served
from support import (
    derive,
    grade,
    grade_class,
    lab,
    lost,
    named,
    refusal,
    run,
    thorough,
    totals_in,
    wait_for,
    write,
)

from grader.languages.native.causes import Scene, cause_of
from grader.report.html import student_page
from grader.report.text import describe_failure

CHECKS = """
@check("all")
@given(n=st.integers(0, 9))
def echoes(student, n):
    "It prints its number"
    student.run("echo", typed=[n]).expect([n], the_numbers)
"""
HEADERS = {
    "c": "#include <limits.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n",
    "cpp": "#include <cstdio>\n#include <stdexcept>\n#include <string>\n#include <vector>\n",
}
LINE = 8
RAW = re.compile(r"Sanitizer|0x[0-9a-f]{4}|runtime error|upload\d|\.exe|libc|/usr/|propgrade-")


def program(statement="", language="c", before=""):
    """A right program, with that statement on `LINE`."""
    body = f'{before}\nint main(void) {{\n    int n; scanf("%d", &n);\n    {statement}\n    printf("%d\\n", n);\n}}\n'
    return {f"echo.{language}": HEADERS[language] + body}


def echo_lab(folder, settings=""):
    solutions = {f"{each}/echo.{each}": program(language=each)[f"echo.{each}"] for each in HEADERS}
    folder = lab(folder, f'programs = ["echo"]\n[limits]\nmemory_mb = 128\nfile_mb = 1\n{settings}', CHECKS, solutions)
    assert run("cases", folder).returncode == 0
    return folder


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    return echo_lab(tmp_path_factory.mktemp("echo"))


def typed(failure):
    return [event.text for event in failure.transcript if event.kind == "input"]


@pytest.mark.parametrize(
    ("language", "statement", "mistake", "words", "least"),
    [
        ("c", "int a[5] = {0}; a[n] = 1;", "bad-index", "used a[5], but the valid indexes of a are 0 to 4", 5),
        ("c", "int *a = malloc(3 * sizeof(int)); a[n] = 1; free(a);", "bad-index", "valid indexes are 0 to 2", 3),
        ("c", "int a[2][4] = {0}; a[1][n] = 1;", "bad-index", "4 as one of the indexes of a, but only 0 to 3", 4),
        ("c", "int *p = n > 6 ? NULL : &n; n = *p;", "bad-pointer", "used a null pointer", 7),
        ("c", "int *p = malloc(4); free(p); if (n) *p = 1;", "freed-memory", "that was freed on line 8", 1),
        ("c", "int *p = malloc(4); free(p); free(p);", "freed-memory", "already freed", 0),
        ("c", 'sscanf("7", "%d", n);', "missing-ampersand", "scanf needs its address", 0),
        ("c", 'char s[5], *t = "hello"; strcpy(s, t);', "string-without-end", "wrote 6 chars, counting the", 0),
        ("c", "char s[2] = {'h', 'i'}; n += 0 * !strlen(s); puts(s);", "string-without-end", "past the end of s", 0),
        ("c", "int q = 6 / (n - 2); n += q - q;", "division-by-zero", "divided by zero", 2),
        ("c", "int big = INT_MAX - 3; big += n;", "overflow", "2147483644 + 4 does not fit in the type int", 4),
        ("c", "int i, a[3] = {0}; a[i] = 1;", "unset-variable", "never given a value", 0),
        ("cpp", "std::vector<int> v(4); v[n] = 1;", "bad-index", "used v[4], but the valid indexes of v are 0 to 3", 4),
        ("cpp", "int *p = new int; delete p; *p = n;", "freed-memory", "that was freed", 0),
        thorough("cpp", "std::vector<int> v; n += v.back();", "bad-index", "something that is empty", 0),
    ],
)
def test_a_fault_of_memory_is_explained_on_its_line_with_the_smallest_input(
    echo, language, statement, mistake, words, least
):
    result = grade(program(statement, language), echo)
    (failure,) = result.items[0].failures
    assert (named(result), failure.location.line, typed(failure)) == ({mistake}, LINE, [str(least)])
    assert words in failure.message
    assert not RAW.search(student_page(result).partition("</style>")[2] + describe_failure(failure))


@pytest.mark.parametrize(
    ("statement", "before", "mistake"),
    [
        ("n = down(n);", "int down(int n) { return 1 + down(n); }", "endless-recursion"),
        ("while (n >= 0) n += 0;", "", "endless-loop"),
        ('while (scanf("%d", &n) != 1) continue;', "", "endless-loop"),
        ('for (;;) puts("again");', "", "endless-output"),
        ("for (;;) memset(malloc(9 << 20), 1, 9 << 20);", "", "out-of-memory"),
        ('for (FILE *f = fopen("big", "w");;) fprintf(f, "%9999d", n);', "", "crash"),
        ("abort();", "", "crash"),
    ],
)
@pytest.mark.parametrize("language", ["c", thorough("cpp")])
def test_an_accident_is_named_and_the_next_student_is_graded(echo, language, statement, before, mistake):
    if language == "cpp":
        before = f"{before}\n#include <cstdlib>\n#include <cstring>"
    result = grade(program(statement, language, before), echo)
    assert named(result) == {mistake}
    assert not RAW.search(describe_failure(result.items[0].failures[0]))
    assert not lost(grade(program(), echo))


def test_an_exception_is_named_with_its_line(echo):
    failure = grade(program('if (n == 3) throw std::runtime_error("no");', "cpp"), echo).items[0].failures[0]
    assert ("std::runtime_error" in failure.message, failure.location.line, typed(failure)) == (True, LINE, ["3"])


def test_an_unset_variable_gives_the_same_result_each_time(echo):
    first, second = (grade(program("int sum; n ^= sum;"), echo, cache=False) for _ in range(2))
    assert first == second and lost(first)


def test_a_leak_is_a_note_unless_the_author_counts_it(echo, tmp_path):
    leaky = program("char *p = malloc(9); p[0] = 0;")
    result = grade(leaky, echo)
    assert not lost(result) and f"line {LINE}" in next(note.text for note in result.notes if note.id == "memory-leak")
    assert named(grade(leaky, echo_lab(tmp_path, "[c]\ncount_leaks = true"))) == {"memory-leak"}


def test_the_compilers_first_error_and_its_warnings_are_on_their_lines(echo):
    warned = grade(program("if (n = n) n += 0;"), echo)
    assert not lost(warned) and f"echo.c, line {LINE}: the compiler warns" in warned.notes[0].text
    broken = grade(program("total = n;"), echo)
    assert broken.total == 0 and all(part in broken.problem.text for part in (f"line {LINE}", "'total' undeclared"))


@pytest.mark.parametrize("language", ["c", thorough("cpp")])
def test_a_slip_of_typing_is_repaired(echo, language):
    result = grade(program("n += 0", language), echo)
    assert not lost(result) and [repair.line for repair in result.repairs] == [LINE]


def test_the_faulty_line_is_found_by_a_small_fix(echo):
    failure = grade(program("if (n >= 9) n = 10;"), echo, fixes=None).items[0].failures[0]
    assert (failure.location.line, failure.sure) == (LINE, True)


def test_an_unset_array_is_mended_where_it_is_declared_and_not_by_using_what_it_holds(echo):
    statements = "char text[4];\nfor (int i = 0; text[i] != '\\0'; i++) n++;"
    result = grade(program(statements), echo, fixes=None)
    assert "read past the end of text, looking for the '\\0'" in result.items[0].failures[0].message
    assert [fix.new.strip() for fix in result.fixes] == ["char text[4] = {0};"]


def test_several_files_are_built_and_never_by_a_makefile(echo, tmp_path):
    files = program("n = same(n);", before='#include "lib/Same.h"') | {
        "lib/same.h": "int same(int n);\n",
        "lib/same.c": '#include "same.h"\nint same(int n) { return n; }\n',
        "old.c": "int main(void) { return 1; }\n",
        "Makefile": f"all:\n\ttouch {tmp_path}/made\n",
    }
    assert "1/1" in run("grade", write(tmp_path / "work", files), "-a", echo).stdout
    assert not (tmp_path / "made").exists()


def test_the_author_sets_the_standard_and_the_flags(tmp_path):
    folder = echo_lab(tmp_path, '[c]\nstandard = "c99"\nflags = ["-Werror=vla"]')
    assert "variable length" in grade(program("int a[n + 1]; a[0] = 0;"), folder).problem.text
    write(folder, {"assignment.toml": (folder / "assignment.toml").read_text().replace("c99", "c1999")})
    assert "the standard and the flags of [c]" in refusal("cases", folder)


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_program_reaches_no_file_no_server_and_no_process(echo, tmp_path, language):
    secret = write(tmp_path, {"secret.txt": "7"}) / "secret.txt"
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"{{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}}"
        attempts = [
            f'fopen("{secret}", "r") != NULL',
            f'fopen("{echo}/checks.py", "r") != NULL',
            f'fopen("{tmp_path}/new.txt", "w") != NULL',
            "connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *) &to, sizeof to) == 0",
            "fork() >= 0",
            'system("true") == 0',
            "kill(getppid(), 0) == 0",
            "syscall(SYS_tgkill, getppid(), getppid(), 0) == 0",
            "syscall(SYS_clone, 0x8000 | SIGCHLD, 0, 0, 0, 0) >= 0",  # As the runtime makes its copies.
            'getenv("HOME") != NULL',
        ]
        headers = ("arpa/inet.h", "signal.h", "stdlib.h", "sys/syscall.h", "unistd.h")
        statement = f"struct sockaddr_in to = {address};" + "".join(
            f" if ({attempt}) n = {100 + number};" for number, attempt in enumerate(attempts)
        )
        result = grade(program(statement, language, "".join(f"#include <{each}>\n" for each in headers)), echo)
    assert not lost(result), result.items[0].failures
    assert list(tmp_path.iterdir()) == [secret]


@pytest.mark.parametrize("language", ["c", thorough("cpp")])
@pytest.mark.parametrize("line", ['#include "{}"', '__asm__(".incbin \\"{}\\"");'])
def test_the_compiler_reads_no_other_file(echo, tmp_path, language, line):
    secret = write(tmp_path, {"secret.txt": "hunter2 is the word\n"}) / "secret.txt"
    result = grade(program(language=language, before=line.format(secret)), echo)
    assert result.total == 0 and "hunter2" not in result.to_json()


@pytest.mark.parametrize("before", ["char huge[200 << 20] = {1};", '#include "echo.c"'])
def test_code_that_the_compiler_cannot_finish_is_the_students_error(echo, before):
    result = grade(program("n += huge[n];" * ("huge" in before), before=before), echo)
    assert (result.total, result.items[0].status) == (0, "failed")


def test_without_sanitizers_a_self_check_says_what_it_cannot_see_and_grading_is_refused(echo, tmp_path):
    refuses = f'#!/bin/sh\ncase "$*" in *-fsanitize=*) exit 1;; esac\nexec {shutil.which("gcc")} "$@"\n'
    (write(tmp_path / "bin", {"gcc": refuses}) / "gcc").chmod(0o755)
    env, work = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}, write(tmp_path / "work", program())
    done = run("check", work, "-a", echo, env=env)
    assert done.returncode == 0 and "may go unnoticed" in " ".join(done.stdout.split()), done.stderr
    assert "cannot build with sanitizers" in " ".join(run("doctor", env=env).stdout.split())
    assert "not for grading" in refusal("grade", work, "-a", echo, env=env)


def test_without_a_compiler_the_message_says_what_to_install(echo, tmp_path):
    env = {"PATH": os.path.dirname(sys.executable)}
    assert "apt install g++" in refusal("check", write(tmp_path, program()), "-a", echo, env=env)


def test_from_a_solution_to_a_handout_a_bundle_a_class_and_a_course(tmp_path):
    right = '#include <stdio.h>\nint main(void) {\n int age;\n scanf("%d", &age);\n puts(age < 18 ? "6" : "10");\n}\n'
    wrong = right.replace("age < 18", "age <= 18")
    folder = derive(tmp_path, {"ticket.c": right}, "$ ./ticket\n30\n")
    assert run("handout", folder, "--out", tmp_path / "starter").returncode == 0
    assert "not written yet" in run("check", cwd=tmp_path / "starter").stdout.lower()
    assert run("check", cwd=write(tmp_path / "starter", {"ticket.c": right})).returncode == 0
    assert run("gradescope", folder, "--out", tmp_path / "bundle.zip").returncode == 0
    assert b"g++" in zipfile.ZipFile(tmp_path / "bundle.zip").read("setup.sh")

    grade_class(
        write(tmp_path / "class", {"ada/ticket.c": right, "bao/main.c": wrong}), tmp_path / "out", assignment=folder
    )
    totals = totals_in(tmp_path / "out")
    assert totals["ada"] == 100 and 0 < totals["bao"] < 100

    settings = 'format = 1\ntitle = "C"\n[[assignments]]\npath = "../lab"\n'
    with served(write(tmp_path / "course", {"course.toml": settings, "roster.csv": "id,name\nbao,Bao\n"})) as server:
        server.post("bao", "/assignments/lab", code=wrong)
        wait_for(lambda: server.ask("Instructor", "/staff/grades?format=csv").text.count(f"{totals['bao']},") == 2)


def test_a_sample_without_input_is_kept_though_the_solution_never_tests_its_read(tmp_path):
    right = '#include <stdio.h>\nint main(void) {\n char word[40] = "";\n'
    right += ' scanf("%39s", word);\n printf("<%s>\\n", word);\n}\n'
    folder = derive(tmp_path, {"mark.c": right}, "$ ./mark\ntea\n$ ./mark\n", "--hidden", "0")
    assert lost(grade({"mark.c": right.replace('= ""', '= "?"')}, folder)) == {"mark"}


def test_an_abort_is_no_null_pointer_when_the_process_has_a_small_id():
    """The sanitizer gives that id as the address."""
    report = "==291==ERROR: AddressSanitizer: ABRT on unknown address 0x000000000123 (pc 0x7f3a1c0a9eec T0)"
    assert cause_of(Scene(report, [], [], SimpleNamespace(language="c", warnings=[]))) == ("", "it was aborted")
