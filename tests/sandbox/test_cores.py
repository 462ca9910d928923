import os

import pytest
from msgspec.json import Decoder, encode
from support import grader_for, variant

from grader.grading.uploads.upload import submission_of
from grader.model.submission import SourceFile
from grader.sandbox.cores import TURNS_APART, TURNS_TOGETHER, cores
from grader.sandbox.protocol import messages


@pytest.fixture
def every_core():
    """The tests themselves are each held to one."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, range(os.cpu_count()))
    yield os.sched_getaffinity(0)
    os.sched_setaffinity(0, before)


def test_a_long_exchange_shares_one_core_and_then_gives_the_others_back(every_core):
    files = [SourceFile(path, text) for path, text in variant("plain").items()]
    with grader_for("hand").connected(submission_of(files)) as (runner, _):
        connection = runner.connection

        def cores_after(turns):
            for _ in range(turns):
                connection.ask(encode(messages.Describe([])), Decoder(messages.Described))
            return os.sched_getaffinity(0)

        connection.fresh()
        assert cores_after(TURNS_APART - 2) == every_core
        shared = cores_after(1)
        assert len(shared) == 1 and cores() == len(every_core)
        assert all(os.sched_getaffinity(pid) == shared for pid in connection.worker._process.family())
        assert cores_after(TURNS_TOGETHER) == every_core
        assert len(cores_after(TURNS_APART)) == 1
    assert os.sched_getaffinity(0) == every_core
