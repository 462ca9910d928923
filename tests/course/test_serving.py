"""One real server, used over HTTP. Each test has students of its own."""

import io
import json
import os
import pty
import resource
import socket
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from course_support import DOUBTFUL_UNSEEN, FAILS_UNSEEN, SECRET, in_days, make_course, served, tokens_of
from support import GRADER, RIGHT, WITHOUT_LANDLOCK, WRONG, grade_class, refusal, run, totals_in, wait_for, write

from grader.course.settings import stamp_of

STUDENTS = ["ada", "bao", "cleo", "dev", "esi", "finn", "gil", "hugo", "ines", "jun", "kim", "lee", "max", "noor"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = make_course(
        tmp_path_factory.mktemp("serving"),
        STUDENTS,
        "late_days = 1",
        lab=f'due = "{in_days(9)}"',
        best='counts = "best"',
        rationed="tries_per_hour = 1",
        late=f'due = "{in_days(-2.5)}"\nlate_penalty = 2',
        closed=f'due = "{in_days(-3)}"\ncloses = "{in_days(-2)}"',
        future=f'opens = "{in_days(3)}"',
    )
    with served(folder) as running:
        yield running


def test_nothing_that_a_student_can_reach_depends_on_hidden_checks(server):
    told = []
    for student, code in (("ada", RIGHT), ("bao", FAILS_UNSEEN), ("cleo", DOUBTFUL_UNSEEN)):
        try_id = server.submit(student, "lab", code)
        result = server.graded(student, try_id)["result"]
        told.append({key: value for key, value in result.items() if key not in ("student", "digests", "sources")})
        paths = ["/", "/assignments/lab", f"/tries/{try_id}", f"/api/submissions/{try_id}?format=text"]
        pages = [server.ask(student, path) for path in paths]
        assert all(page.ok and SECRET not in page.text and "large number" not in page.text for page in pages)
    assert told[0] == told[1] == told[2]
    assert (told[0]["total"], told[0]["max_score"], told[0]["hidden_points"]) == (10, 6, 4)
    wait_for(lambda: "Needs review" in server.ask("Sam", "/staff/student?id=cleo").text)
    assert [server.grades()[student]["lab"] for student in ("ada", "bao", "cleo")] == ["14", "10", "waiting"]


def test_the_best_try_is_a_secret_until_the_release_and_a_question_joins_the_queue(server):
    tries = [server.submit("dev", "best", code) for code in (RIGHT, FAILS_UNSEEN)]
    held_back = server.submit("esi", "best", DOUBTFUL_UNSEEN)
    assert [server.graded("dev", each)["counts"] for each in tries] == [None, None]
    assert server.ask("dev", f"/tries/{tries[0]}/appeals", "POST", data={"text": "Why?"}).status_code == 403
    assert server.ask("Sam", "/staff/assignments/best/release", "POST").status_code == 403
    server.post("Pat", "/staff/assignments/best/release")
    assert server.released("dev", tries[0])["result"]["total"] == 14
    assert server.state("dev", tries[1])["counts"] is False
    assert server.send("dev", "best", RIGHT).status_code == 403
    wait_for(lambda: "Needs review" in server.ask("Sam", "/staff/student?id=esi").text)
    assert not server.state("esi", held_back)["released"]

    server.post("Pat", "/staff/student/choice/best?id=dev", **{"try": tries[1]})
    assert SECRET in json.dumps(server.released("dev", tries[1]))
    server.post("dev", f"/tries/{tries[1]}/appeals", item="after", text="Is that fair?")
    again = server.ask("dev", f"/tries/{tries[1]}/appeals", "POST", data={"item": "after", "text": "Well?"})
    assert "still waiting" in again.text
    wait_for(lambda: "The student asks" in server.ask("Sam", "/staff/assignments/best/results/index.html").text)
    assert server.state("dev", tries[1])["result"]["total"] == 10

    server.post("Pat", "/staff/assignments/best/release", take_back="yes")
    assert SECRET not in server.ask("dev", f"/tries/{tries[1]}").text


def test_past_the_hours_tries_work_counts_and_only_feedback_waits(server):
    server.graded("finn", server.submit("finn", "rationed", WRONG))
    overtaken, last = (server.submit("finn", "rationed", code) for code in (FAILS_UNSEEN, RIGHT))
    server.wait_for_grade("finn", "rationed", "14")
    states = [server.state("finn", each) for each in (overtaken, last)]
    assert [(each["status"], each["result"]) for each in states] == [("skipped", None), ("deferred", None)]
    assert "Score" not in server.ask("finn", f"/tries/{last}").text


def test_lateness_late_days_and_an_extension_reach_the_grade_and_grader_class(server, tmp_path):
    state = server.graded("gil", server.submit("gil", "late", RIGHT))
    assert "3 days late, less 1 late day, which costs 4 points. Late days left: 0." in state["receipt"]
    server.wait_for_grade("gil", "late", "10")
    assert (
        "has no time zone"
        in server.ask("Sam", "/staff/student/extension/late?id=gil", "POST", data={"due": "2099-01-01 12:00"}).text
    )
    server.post("Sam", "/staff/student/extension/late?id=gil", due=in_days(-1.5))
    server.wait_for_grade("gil", "late", "12")
    grade_class(server.folder, tmp_path / "out", assignment="late")
    assert totals_in(tmp_path / "out") == {"gil": 12}
    own = server.folder / "results/late"
    assert "Change it there" in refusal("class", server.folder, "-a", "late", "--out", own, "--late-penalty", "0")


def test_only_an_open_assignment_takes_work(server):
    assert [server.send("hugo", name, RIGHT).status_code for name in ("closed", "future", "none")] == [403, 403, 404]
    assert [server.ask("hugo", f"/assignments/future{part}").status_code for part in ("", "/starter/python")] == [
        403,
        403,
    ]
    server.post("Pat", "/staff/student/extension/closed?id=hugo", due=in_days(1))
    assert server.send("hugo", "closed", RIGHT).status_code == 201


def test_each_reaches_only_their_own(server):
    own = server.submit("ines", "lab", RIGHT)
    for path in (f"/api/submissions/{own}", f"/tries/{own}", f"/tries/{own}/upload"):
        assert [server.ask(who, path).status_code for who in ("ines", "jun", "pg0", None)] == [200, 404, 401, 401]
    staff = ["/", "/grades", "/links.csv", "/student?id=ines", f"/tries/{own}", f"/tries/{own}/upload"]
    staff += ["/assignments/lab/results/grades.csv", "/assignments/lab/marking/all/"]
    assert {server.ask("ines", f"/staff{path}").status_code for path in staff} == {403}
    assert {server.ask(None, f"/staff{path}").status_code for path in staff} == {401}
    assert server.ask("Sam", "/staff/links.csv").status_code == 403
    assert server.tokens["ines"] not in server.ask("Sam", "/staff/student?id=ines").text
    assert server.ask("Pat", "/staff/assignments/lab/results/reports/..%2F..%2F..%2Fcourse.toml").status_code == 404


def test_a_cookie_changes_nothing_from_another_site_and_dies_with_its_link(server):
    def enter(origin):
        return server.ask(None, "/enter", "POST", origin, data={"link": server.link("jun")}, allow_redirects=False)

    ours, theirs = {"Origin": server.address}, {"Origin": "http://127.0.0.1:1"}
    assert enter(theirs).status_code == 403
    cookies = enter(ours).cookies
    options = {"cookies": cookies, "data": {"code": RIGHT}}
    sent = [server.ask(None, "/assignments/lab", "POST", origin, **options) for origin in (theirs, {}, ours)]
    assert [reply.status_code for reply in sent] == [403, 403, 200]
    old = server.tokens["jun"]
    server.tokens |= tokens_of(server.folder, "--replace", "jun")
    assert [server.ask(old, "/").status_code, server.ask(None, "/", cookies=cookies).status_code] == [401, 401]
    assert len(server.ask("jun", "/api/assignments").json()["assignments"][0]["submissions"]) == 1


def test_student_code_reaches_neither_the_course_nor_the_server(server):
    actions = [f"open({str(server.folder / name)!r}, 'rb')" for name in (".propgrade/course.db", "../lab/checks.py")]
    actions.append(f"__import__('socket').create_connection(('127.0.0.1', {server.port}))")
    for action in actions:
        state = server.graded("kim", server.submit("kim", "lab", RIGHT.replace("n + 1", f"{action} and n + 1")))
        assert "PermissionError" in json.dumps(state["result"]["items"][0]["failures"])


def test_limits_are_refused_at_once_and_are_each_students_own(server):
    path = "/api/assignments/rationed/submissions"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: here\r\nContent-Length: 200000000\r\n\r\n".encode())
        said = connection.makefile("rb").read()
        assert b" 413 " in said and b"at most 25 MB" in said
    many = server.ask("lee", path, "POST", files=[("files", (f"{n}.py", "#")) for n in range(1100)])
    assert (many.status_code, "1,000 files" in many.json()["error"]) == (413, True)
    empty = wait_for(lambda: (reply := server.ask("lee", path, "POST")).status_code != 400 and [reply])[0]
    assert (empty.status_code, int(empty.headers["Retry-After"]) <= 10) == (429, True)
    assert server.send("max", "rationed", RIGHT).status_code == 201


def test_the_starter_files_and_instructions_hold_no_solution(server):
    page = wait_for(lambda: "Starter files" in (text := server.ask("max", "/assignments/lab").text) and text)
    assert "&lt;script&gt;alert(1)" in page
    with zipfile.ZipFile(io.BytesIO(server.ask("max", "/assignments/lab/starter/python").content)) as starter:
        assert sorted(starter.namelist()) == ["lab/README.md", "lab/count.py"]
        assert b"n + 1" not in starter.read("lab/count.py")


def test_from_a_terminal(server, tmp_path):
    work = write(tmp_path / "work", {'a "ü" b/count.py': WRONG, ".git/config": "x"})
    env = {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    assert "--link" in refusal("submit", work, env=env)
    assert "These are open: lab" in refusal("submit", work, "--link", server.link("noor"))
    assert "closed at" in refusal("submit", work, "-a", "closed", "--link", server.link("noor"))
    keyboard, terminal = pty.openpty()
    command = [*GRADER, "submit", "-a", "lab"]
    pipes = {"stdin": terminal, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=work, env=os.environ | env, start_new_session=True, **pipes) as first:
        assert first.stderr.read(5) == "Paste"
        os.write(keyboard, server.link("noor").encode() + b"\n")
        said = first.communicate(timeout=90)[0]
    assert all(part in said for part in ("Try 1 ", "Add one.", 'a "ü" b/count.py'))
    assert "Try 2 " in run("submit", "-a", "lab", "--no-wait", cwd=work, env=env).stdout
    write(tmp_path, {"count.py": RIGHT})
    curl = [
        "curl",
        "-sS",
        "--noproxy",
        "*",
        "-H",
        f"Authorization: Bearer {server.tokens['noor']}",
        "-F",
        "files=@count.py",
    ]
    said = run(f"{server.address}/api/assignments/lab/submissions?format=text", command=curl, cwd=tmp_path).stdout
    assert said.startswith("Try 3 ") and "6/6" in said


def test_it_starts_only_once_only_on_loopback_and_only_confined(server):
    assert "being served already" in refusal("serve", server.folder, "--port", "0")
    assert "serves no course" in refusal("serve", server.folder, command=[*WITHOUT_LANDLOCK, *GRADER])
    listening = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
    assert [row[1] for row in listening if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")] == [
        f"0100007F:{server.port:04X}"
    ]


def test_a_kill_a_full_disk_and_a_restore_lose_nothing_that_was_acknowledged(tmp_path):
    with served(make_course(tmp_path, STUDENTS, lab="")) as server:
        with ThreadPoolExecutor(7) as pool:
            tries = dict(
                zip(
                    STUDENTS,
                    pool.map(lambda who: server.submit(who, "lab", f"{RIGHT}# {who}\n"), STUDENTS),
                    strict=True,
                )
            )
        server.restart()
        assert all(f"# {who}" in str(server.graded(who, tries[who])["result"]["sources"]) for who in STUDENTS)
        # With this limit the server can write no file, as on a full disk.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
        refused = server.send("ada", "lab", WRONG)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert (refused.status_code, "nothing was saved" in refused.json()["error"]) == (503, True)
        tries["bao"] = server.submit("bao", "lab", FAILS_UNSEEN)
        server.wait_for_grade("bao", "lab", "10")
        assert run("override", server.folder / "results/lab", "cleo", "poem", "1").returncode == 0
        server.post("Pat", "/staff/assignments/lab/release")
        assert run("backup", server.folder, tmp_path / "backup.zip").returncode == 0
        assert "exists" in refusal("backup", server.folder, tmp_path / "backup.zip")
    (tmp_path / "lab").rename(tmp_path / "lost")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        backup.extractall(tmp_path / "restored")
    with served(tmp_path / "restored") as restored:
        assert restored.tokens == server.tokens
        assert [restored.released(who, tries[who])["result"]["total"] for who in STUDENTS[:4]] == [14, 10, 13, 14]
        assert "Your grade" in restored.ask("ada", "/assignments/lab").text  # Her only try is the released one.


def test_edits_take_effect_and_a_fault_of_ours_uses_no_try(tmp_path):
    folder = make_course(tmp_path, ["ada", "bao"], lab="tries_per_hour = 1")
    checks, settings = ((tmp_path / name).read_text() for name in ("lab/checks.py", "course/course.toml"))
    write(tmp_path, {"lab/checks.py": checks.replace('review("Is this a trick?")', "raise KeyError")})
    with served(folder) as server:
        server.graded("ada", server.submit("ada", "lab", FAILS_UNSEEN))
        server.graded("bao", server.submit("bao", "lab", DOUBTFUL_UNSEEN))
        server.graded("bao", server.submit("bao", "lab", RIGHT))
        server.wait_for_grade("bao", "lab", "14")
        write(folder, {"course.toml": settings + "due = 3"})
        assert "has not taken effect" in server.ask("Pat", "/staff/").text
        write(folder, {"course.toml": settings, "roster.csv": "id,name\nada,Ada\nbao,Bao\ncleo,Cleo\n"})
        write(tmp_path, {"lab/checks.py": checks.replace(SECRET, "864")})
        server.wait_for_grade("ada", "lab", "14")
        page = wait_for(lambda: "moved 1 grade" in (text := server.ask("Pat", "/staff/").text) and text)
        assert "Ada</a>: 10 &rarr; 14" in page and "has not taken effect" not in page
        server.tokens |= tokens_of(folder)
        assert server.graded("cleo", server.submit("cleo", "lab", RIGHT))["result"]["total"] == 10


@pytest.mark.thorough
def test_a_cluster_grades_the_tries(tmp_path):
    from distributed import LocalCluster

    with (
        LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None, silence_logs=50) as cluster,
        served(make_course(tmp_path, ["ada"], lab=""), "--scheduler", cluster.scheduler_address) as server,
    ):
        assert server.graded("ada", server.submit("ada", "lab", WRONG))["result"]["total"] == 6
        server.wait_for_grade("ada", "lab", "6")
        assert "run" in cluster.scheduler.task_prefixes


def test_behind_https_the_cookie_is_secure_and_only_that_origin_is_ours(tmp_path):
    with served(make_course(tmp_path, ["ada"], 'url = "https://CS1.example.edu:443/"', lab="")) as server:

        def enter(origin):
            link = {"link": server.link("ada")}
            return server.ask(None, "/enter", "POST", {"Origin": origin}, data=link, allow_redirects=False)

        assert enter(server.address).status_code == 403
        reply = enter("https://cs1.example.edu")
        assert reply.headers["Location"] == "/"
        assert all(part in reply.headers["Set-Cookie"] for part in ("__Host-", "Secure", "HttpOnly"))
        assert "https://cs1.example.edu/enter#" in run("links", server.folder).stdout


def test_a_roster_that_becomes_unreachable_is_a_change_and_no_crash(tmp_path):
    roster = write(tmp_path, {"roster.csv": "id,name\n"}) / "roster.csv"
    before = stamp_of([roster])
    roster.unlink()
    roster.symlink_to(roster)
    assert stamp_of([roster]) != before
