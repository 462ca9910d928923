"""Time a course at its deadline beside `grader class` on the same uploads. `make benchmark` runs it as `course`."""

import http.client
import json
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from course_support import served
from support import GRADER, derive, write
from timing import empty_the_cache, folder, seconds

STUDENTS = 300
SOLUTIONS = {
    "shop.py": "def shipping(total: int) -> int:\n    return 0 if total >= 50 else 5\n# STAMP\n",
    "Shop.java": "public class Shop {\n  public static int shipping(int total) {\n"
    "    return total >= 50 ? 0 : 5;\n  }\n}\n// STAMP\n",
}


def send(server, student, name, code):
    """The try's id, and the seconds until it was acknowledged. `requests` would take much of the two cores."""
    body = f'--cut\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n{code}\r\n--cut--\r\n'
    headers = {"Authorization": f"Bearer {server.tokens[student]}", "Content-Type": "multipart/form-data; boundary=cut"}
    start, connection = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/api/assignments/lab/submissions", body, headers)
    return json.load(connection.getresponse())["id"], time.perf_counter() - start


def deadline(name, right):
    """Half of the students have one of two faults. All upload at the same moment."""
    lab, kinds = derive(folder({}), {name: right}), [right, right.replace(">=", ">"), right, right.replace("0 ", "1 ")]
    uploads = {f"s{n}": kinds[n % 4].replace("STAMP", str(n)) for n in range(STUDENTS)}
    roster = "id,name\n" + "".join(f"{student},Student {student}\n" for student in uploads)
    settings = 'format = 1\ntitle = "CS 1"\n[[assignments]]\npath = "../lab"\n'
    course = write(lab.parent / "course", {"course.toml": settings, "roster.csv": roster})
    download = folder({f"{student}/{name}": code for student, code in uploads.items()})
    empty_the_cache()
    batch = seconds(*GRADER, "class", download, "-a", lab, "--out", folder({}))
    command = statistics.median(seconds(*GRADER, "grade", folder({name: right}), "-a", lab) for _ in range(3))
    empty_the_cache()
    with served(course, "--host", "127.0.0.1") as server, ThreadPoolExecutor(STUDENTS) as pool:

        def alone(student):
            start = time.perf_counter()
            server.graded(student, send(server, student, name, right.replace("STAMP", student))[0])
            return time.perf_counter() - start

        def rush(student):
            together.wait()
            return send(server, student, name, uploads[student])

        idle = statistics.median(map(alone, list(uploads)[:9]))
        together, start = threading.Barrier(STUDENTS), time.perf_counter()
        receipts = dict(zip(uploads, pool.map(rush, uploads), strict=True))
        for student, (try_id, _) in receipts.items():
            while server.state(student, try_id)["status"] != "graded":
                time.sleep(0.5)
        graded = time.perf_counter() - start
    slowest = max(took for _, took in receipts.values())
    print(
        f"| `{name}` | {slowest:.1f} s | {graded:.0f} s, {graded / batch:.2f} x class"
        f" | {idle:.2f} s, {idle / command:.2f} x grade |",
        flush=True,
    )


def course():
    for name, right in SOLUTIONS.items():
        deadline(name, right)
