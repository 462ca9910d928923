from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from grader.sandbox.launcher import Launch, Launcher


def test_threads_that_start_workers_at_once_each_get_their_own():
    launch = Launch(["/bin/sh", "-c", "echo $$"], ["/bin/sh"], 1 << 30, 0)

    def has_its_own_id(_):
        process = launcher.start(launch)
        try:
            return int(process.receive(10)) == process.pid
        finally:
            process.stop()

    with closing(Launcher()) as launcher, ThreadPoolExecutor(6) as threads:
        assert all(threads.map(has_its_own_id, range(24)))
