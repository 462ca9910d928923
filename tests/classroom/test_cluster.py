"""Grading a class on a Dask cluster."""

import os
import signal
import subprocess
import sys

import pytest
from support import COUNT, RIGHT, grade_class, lab, refusal, run, totals_in, wait_for, write
from test_class import CLASS, count_graded, differences, start


def test_a_cluster_gives_the_same_results_when_a_worker_is_killed(tmp_path):
    from distributed import LocalCluster

    download = write(tmp_path / "class", CLASS)
    grade_class(download, tmp_path / "unbroken", "--jobs", 2)
    options = {"threads_per_worker": 2, "dashboard_address": None, "host": "127.0.0.1", "silence_logs": 50}
    with LocalCluster(n_workers=2, local_directory=str(tmp_path / "dask"), **options) as cluster:
        running = start(download, tmp_path / "out", "--scheduler", cluster.scheduler_address)
        wait_for(lambda: count_graded(tmp_path / "out"))
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert count_graded(tmp_path / "out") < len(CLASS)
        errors = running.communicate(timeout=200)[1]
        assert running.returncode == 0, errors
    assert not differences(tmp_path / "out", tmp_path / "unbroken")


PARSING_AT_ONCE = """
import ast, gc, time
from concurrent.futures import ThreadPoolExecutor
import grader.classroom.cluster

def parse(depth):
    return parse(depth - 1) if depth else ast.parse("x = [1, 2]\\n" * 300)

gc.callbacks.append(lambda *_: time.sleep(0.001))  # Dask has one too, in which another thread can take over.
list(ThreadPoolExecutor(2).map(parse, range(20)))
"""


def test_the_threads_of_a_clusters_worker_can_parse_at_once():
    done = run("-c", PARSING_AT_ONCE, command=[sys.executable])
    assert done.returncode == 0, done.stderr


COLLECTING_IN_A_CHECK = """
from pathlib import Path
from distributed.gc import enable_gc_diagnosis
from grader.checks.outside import outside_reads, watch_reads

enable_gc_diagnosis()  # As on every worker.
watch_reads(Path.cwd())
exec(compile("import gc; gc.collect()", Path.cwd() / "checks.py", "exec"))
print(outside_reads(Path.cwd()))
"""


def test_what_dask_reads_while_a_check_runs_is_no_outside_file(tmp_path):
    assert run("-c", COLLECTING_IN_A_CHECK, command=[sys.executable], cwd=tmp_path).stdout == "set()\n"


def test_a_cluster_gets_the_data_in_an_assignments_subfolder(tmp_path):
    from distributed import LocalCluster

    checks = """
        from pathlib import Path

        @check("all")
        def reads(student):
            "It gives the stored word"
            expect(student.word(), (Path(__file__).parent / "data/word.txt").read_text())
        """
    files = {"python/lab.py": "def word(): return 'tea'", "data/word.txt": "tea"}
    folder = lab(tmp_path / "lab", 'functions = ["word() -> str"]', checks, files)
    download = write(tmp_path / "class", {"ada/lab.py": "def word(): return 'tea'"})
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None, silence_logs=50) as cluster:
        grade_class(download, tmp_path / "out", "--scheduler", cluster.scheduler_address, assignment=folder)
    assert totals_in(tmp_path / "out") == {"ada": 1}


WITHOUT_THE_PACKAGE = """
import asyncio, sys
from distributed import Scheduler, Worker

class Absent:
    def find_spec(name, *_):
        if name == "grader":
            raise ModuleNotFoundError("No module named 'grader'", name=name)

sys.meta_path.insert(0, Absent)

async def serve():
    local = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Worker(sys.argv[1], **local) if sys.argv[1:] else Scheduler(port=0, **local) as server:
        print(server.address, flush=True)
        await server.finished()

asyncio.run(serve())
"""


@pytest.mark.parametrize("lacking", ["The scheduler", "A worker"])
def test_a_cluster_without_the_package_gets_advice(tmp_path, lacking):
    from distributed import LocalCluster

    download = write(tmp_path / "class", {"ada/count.py": RIGHT})
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50) as cluster:
        joins = [cluster.scheduler_address] if lacking == "A worker" else []
        command = [sys.executable, "-c", WITHOUT_THE_PACKAGE, *joins]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
            try:
                own = server.stdout.readline().strip()
                said = refusal(
                    "class", download, "-a", COUNT, "--out", tmp_path / "out", "--scheduler", [*joins, own][0]
                )
            finally:
                server.kill()
    assert said.startswith(f"Error: {lacking}")
    assert ("cannot import propgrade" in said, "pip install" in said, said.count("\n")) == (True, True, 1)
