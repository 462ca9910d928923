"""A small course, and a real server for it on loopback."""

import csv
import html
import re
import shutil
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import requests
from support import COUNT, GRADER, RIGHT, run, wait_for, write

SECRET = "86421"
HIDDEN = f'''

@check("after", hidden=True)
def large(student):
    """after takes a large number"""
    if student.Count.after({SECRET}) == -1:
        review("Is this a trick?")
    expect(student.Count.after({SECRET}), {SECRET} + 1)
'''
FAILS_UNSEEN = RIGHT.replace("n + 1", "n + 1 if n < 1000 else 0")
DOUBTFUL_UNSEEN = RIGHT.replace("n + 1", "n + 1 if n < 1000 else -1")
TEMPLATE = {
    "template/README.md": "# Counting\n\nWrite `after`, and mind <script>alert(1)</script>.\n",
    "template/python/count.py": "".join(
        f"def {head}:\n    raise NotImplementedError\n\n\n" for head in ("after(n)", "before(n)", "poem()")
    ),
}


def in_days(days):
    return f"{datetime.now(UTC) + timedelta(days=days):%Y-%m-%d %H:%M:%S} UTC"


def make_course(folder, students, top="", **assignments):
    """Each assignment is the counting one, with 4 of its 10 points hidden. Its value is its part of course.toml."""
    settings = f'format = 1\ntitle = "CS 1"\ninstructors = ["Pat"]\nmarkers = ["Sam", "Kim"]\n{top}\n'
    for name, own in assignments.items():
        copy = shutil.copytree(COUNT, folder / name)
        toml = (copy / "assignment.toml").read_text().replace('id = "count"', f'id = "{name}"')
        toml = toml.replace('"Counting"', f'"Counting {name}"')
        write(copy, {"assignment.toml": toml, "checks.py": (copy / "checks.py").read_text() + HIDDEN} | TEMPLATE)
        settings += f'\n[[assignments]]\npath = "../{name}"\n{own}\n'
    roster = "id,name\n" + "".join(f"{student},{student.title()} Example\n" for student in students)
    return write(folder / "course", {"course.toml": settings, "roster.csv": roster})


def tokens_of(folder, *options):
    done = run("links", folder, *options)
    assert done.returncode == 0, done.stderr
    return {row["id"]: row["token"] for row in csv.DictReader(done.stdout.splitlines())}


class Served:
    """A course's server, and requests to it as any of its people."""

    def __init__(self, folder, *options):
        self.folder, self.options, self.port = folder, options, 0
        self.tokens = tokens_of(folder) | tokens_of(folder, "--staff")
        self.log = folder.with_name(f"{folder.name}.log")

    def start(self):
        command = [*GRADER, "serve", str(self.folder), "--port", str(self.port), *self.options]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True)
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        assert found, self.log.read_text()
        self.address, self.port = found[0], int(found[1])

    def kill(self):
        self.process.kill()
        with self.log.open("a") as log:
            log.write(self.process.communicate()[0])

    def restart(self):
        self.kill()
        self.start()

    def link(self, person):
        return f"{self.address}/enter#{self.tokens[person]}"

    def ask(self, person, path, method="GET", headers=None, **options):
        headers = ({"Authorization": f"Bearer {self.tokens.get(person, person)}"} if person else {}) | (headers or {})
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.address + path, headers=headers, timeout=90, **options)

    def post(self, person, path, **fields):
        reply = self.ask(person, path, "POST", data=fields)
        assert reply.ok, reply.text
        return reply

    def send(self, student, assignment, code, name="count.py"):
        return self.ask(student, f"/api/assignments/{assignment}/submissions", "POST", files={"files": (name, code)})

    def submit(self, student, assignment, code, name="count.py"):
        reply = self.send(student, assignment, code, name)
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def state(self, student, try_id):
        return self.ask(student, f"/api/submissions/{try_id}").json()

    def graded(self, student, try_id):
        return wait_for(lambda: (state := self.state(student, try_id))["status"] == "graded" and state)

    def released(self, student, try_id):
        return wait_for(lambda: (state := self.state(student, try_id))["released"] and state)

    def grades(self):
        text = self.ask("Sam", "/staff/grades?format=csv").content.decode("utf-8-sig")
        return {row["id"]: row for row in csv.DictReader(text.splitlines())}

    def wait_for_grade(self, student, assignment, grade):
        wait_for(lambda: self.grades()[student][assignment] == grade)

    def follow_every_link(self, person, start):
        """Apart from the marking pages, which have a link for each student and item."""
        paths = [start]
        for path in paths:  # It grows.
            page = self.ask(person, path)
            assert page.status_code < 500, path
            links = map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', page.text))
            paths += [link for link in dict.fromkeys(links) if link not in paths and "/marking/" not in link]


@contextmanager
def served(folder, *options):
    """At the end, each page must open in the state that the test left. The server must have told no link."""
    server = Served(folder, *(options or ("--jobs", "1")))
    server.start()
    try:
        yield server
        for person, start in [("Pat", "/staff/"), *((student, "/") for student in tokens_of(folder))]:
            server.follow_every_link(person, start)
    finally:
        server.kill()
    said = server.log.read_text()
    assert "Traceback" not in said, said
    assert not any(token in said for token in server.tokens.values())
