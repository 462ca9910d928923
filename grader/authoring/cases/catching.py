"""For each mutant of the solution, find the first cases that catch it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from grader.assignment.cases import Case
from grader.assignment.variants import reference_files
from grader.authoring.audit.bench import DoesNotRun, MutantBench
from grader.authoring.audit.mutants import Planted
from grader.authoring.audit.survivors import may_need
from grader.authoring.search.footprints import Line
from grader.authoring.solution.answering import Excerpt, shorten_time_limit
from grader.authoring.solution.departures import departures
from grader.checks.declarations import Check
from grader.grading.grader import Grader
from grader.grading.judge.runner import Runner
from grader.grading.pool import Setup, in_parallel
from grader.grading.uploads.upload import submission_of
from grader.sandbox.cores import cores

OBVIOUS = 10
"""A fault that one of so many inputs shows needs no more of them."""
CASES_FOR_A_RARE_FAULT = 3
"""It marks a corner of the problem, in which a student may go wrong in another way than the mutant."""
MUTANTS_FOR_A_PROCESS = 120
"""Fewer do not repay starting one."""


@dataclass(frozen=True)
class PooledCase:
    """One of the many from which a check's few are chosen. The last three fields are a `Candidate`'s."""

    case: Case
    excerpt: Excerpt | None = None
    lines: frozenset[Line] = frozenset()
    """That it runs, if known."""
    strays: bool = False
    is_novel: bool = False
    is_misshapen: bool = False


Pools = Mapping[str, Sequence[PooledCase]]
Caught = dict[str, list[int]] | None
"""By the name of a check, the indexes of the cases. Empty if the mutant survives, and None if it cannot run."""


def catch_all(
    mutants: Sequence[Planted], pools: Pools, bench: MutantBench, setup: Setup
) -> Iterator[tuple[Planted, Caught]]:
    """In any order. Many mutants are shared among processes, which have a bench each."""
    if (processes := min(cores(), len(mutants) // MUTANTS_FOR_A_PROCESS)) < 2:
        yield from _in_turn(mutants, pools, bench)
        return
    shares = [tuple(mutants[at :: 3 * processes]) for at in range(3 * processes)]
    with closing(in_parallel(partial(_catch_a_share, pools=pools), shares, setup, processes)) as done:
        for share, caught in done:
            yield from zip(share, caught or [None] * len(share), strict=True)


def _catch_a_share(grader: Grader, share: Sequence[Planted], pools: Pools) -> list[Caught]:
    solution = submission_of(reference_files(grader.assignment, share[0].mutant.language))
    with grader.connected(solution, assertions=True) as (runner, _):
        shorten_time_limit(runner.connection)
        caught = dict(_in_turn(share, pools, MutantBench(grader, runner)))
    return [caught[planted] for planted in share]


def _in_turn(mutants: Sequence[Planted], pools: Pools, bench: MutantBench) -> Iterator[tuple[Planted, Caught]]:
    counts = {name: Counter(line for each in pool for line in each.lines) for name, pool in pools.items() if pool}
    for planted in bench.in_turn(mutants):
        shares = {name: own[planted.statement] / len(pools[name]) for name, own in counts.items()}
        if any(shares.values()):  # Or every survivor would meet every check, however many functions there are.
            shares = {name: share for name, share in shares.items() if share or not counts[name]}
        yield planted, _caught(bench, planted, pools, shares)


def _caught(bench: MutantBench, planted: Planted, pools: Pools, shares: Mapping[str, float]) -> Caught:
    """Each check of its own method is tried, and the others only until one has caught it.

    `shares` names the checks to try, each with the share of its cases that is known to run the mutant's line.
    """
    found: dict[str, list[int]] = {}
    with suppress(DoesNotRun), bench.running(planted) as runner:
        checks = [runner.plan.checks_file.checks[name] for name in sorted(shares, key=lambda name: -shares[name])]
        own = [check for check in checks if _is_about(runner, check, planted.mutant.method)]
        for check in [*own, *(check for check in checks if check not in own and not check.hidden)]:
            if found and check not in own:
                break
            pool = pools[check.name]
            worth_trying = [at for at, each in enumerate(pool) if _may_catch(each, planted, any(shares.values()))]
            if indexes := _first_failing(runner, check, pool, worth_trying):
                found[check.name] = indexes
        return found
    return None


def _may_catch(pooled: PooledCase, planted: Planted, is_line_known: bool) -> bool:
    """A case without an excerpt, such as a run of a program, takes long, so it is spared if it misses the line."""
    if pooled.excerpt is None and pooled.lines:
        has_the_file = any(file == planted.mutant.file for file, _ in pooled.lines)
        if not (planted.statement in pooled.lines if is_line_known else has_the_file):
            return False
    return may_need(planted.mutant.kind, pooled.strays, pooled.is_novel, pooled.is_misshapen)


def _first_failing(runner: Runner, check: Check, pool: Sequence[PooledCase], order: Sequence[int]) -> list[int]:
    indexes: list[int] = []
    for at, outcome in departures(runner, check, [pool[i].case for i in order], [pool[i].excerpt for i in order]):
        if indexes and pool[order[at]].strays and not pool[indexes[0]].strays:
            break
        indexes.append(order[at])
        if indexes[0] < OBVIOUS or outcome.had_a_fatal_accident or len(indexes) == CASES_FOR_A_RARE_FAULT:
            break
    return indexes


def _is_about(runner: Runner, check: Check, method: str) -> bool:
    """A check that names no member may be about any."""
    if check.about is None:
        return True
    member = runner.connection.assignment.interface.members[check.about.key]
    names = {member.name, runner.connection.bindings[member.key].name}
    return method in names or (member.kind == "constructor" and method in ("__init__", "<init>"))
