"""An audit from start to finish."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import msgspec

from grader.assignment.load import require_languages, template_folder, with_policy
from grader.assignment.variants import Variant, load_variants, reference_files, source_files
from grader.authoring.audit.branches import branch_coverage
from grader.authoring.audit.gaps import sort_out
from grader.authoring.audit.mutants import Planted, plant
from grader.authoring.audit.reach import likeliest_checks, with_checks
from grader.authoring.audit.trials import Fate, MutantJob, grade_variant, try_mutant
from grader.authoring.audit.waivers import Waiver, read_waivers, template_waivers
from grader.checks.cases import out_of_date
from grader.grading.grader import Grader
from grader.grading.judge.plan import Plan
from grader.grading.pool import Job, Product, Setup, in_parallel
from grader.languages import lack, language_title
from grader.languages.capabilities.tracing import LineTracing
from grader.model.audit import Audit, GradedSolution, Mutant
from grader.model.errors import GraderError, InputError
from grader.model.result import Result
from grader.model.spec import Assignment
from grader.report.progress import Progress
from grader.report.text import lint_lines


@dataclass(frozen=True)
class AuditOptions:
    """How much of an assignment to audit."""

    languages: Sequence[str] = ()
    sample: int | None = None
    seed: int = 0
    variants: bool = True
    jobs: int | None = None


class Auditor:
    """Grades the solution, the template and the variants, then the mutants, and sums up what the checks missed."""

    def __init__(self, setup: Setup, scope: AuditOptions, progress: Progress) -> None:
        self.assignment = assignment = with_policy(setup.assignment, repair=True)
        self._setup, self._scope, self._progress = replace(setup, assignment=assignment), scope, progress
        self._languages = list(scope.languages or assignment.provided)
        require_languages(assignment, self._languages)
        self._plan = Plan(assignment, setup.cache)
        self._waivers = [waiver for waiver in read_waivers(assignment.folder) if waiver.language in self._languages]
        self._unproven = {
            check.name
            for language in self._languages
            for check in self._plan.checks_in(language)
            if check.is_of_the_code
        }
        self._grades_code = bool(self._unproven)
        self._errors: list[str] = []
        self.results: dict[Variant, Result] = {}
        """Of the solutions, once they are graded."""

    def run(self) -> Audit:
        solutions = self._grade_solutions()
        with closing(self._setup.grader()) as grader:
            return self._with_mutants(solutions, grader)

    def _with_mutants(self, solutions: list[GradedSolution], grader: Grader) -> Audit:
        """`grader` studies the solution. The mutants are tried in other processes."""
        sound = not any(solution.differences for solution in solutions if solution.name == "reference")
        planted: list[Planted] = []
        percent: float | None = None
        uncovered: list[str] = []
        to_mutate = self._languages if sound and self._grades_code else []  # A failing reference kills every mutant.
        for name in to_mutate:
            found, lines = plant(self.assignment, grader.languages[name])
            planted += found
            if (tracing := grader.languages[name].get(LineTracing)) and tracing.measures_branches:
                percent, uncovered = branch_coverage(grader, name, lines)
        sampled = self._scope.sample is not None and self._scope.sample < len(planted)
        chosen = random.Random(self._scope.seed).sample(planted, self._scope.sample or 0) if sampled else planted
        fates = self._try_mutants(grader, chosen)
        alive = [self._with_reason(mutant) for mutant, fate in fates.items() if fate.status == "survived"]
        # One that is waived has a reason now, and so is not found among these.
        survived, harmless = self._sorted_out(grader, [p for p in chosen if p.mutant in alive])
        waived = tuple(mutant for mutant in alive if mutant.reason)
        killed = sum(fate.status == "killed" for fate in fates.values())
        return Audit(
            assignment=self.assignment.id,
            title=self.assignment.title,
            passed=not (survived or self._errors or any(solution.differences for solution in solutions)),
            mutants=killed + len(alive),
            killed=killed,
            waived=len(waived),
            not_compiled=sum(fate.status == "not compiled" for fate in fates.values()),
            sampled=sampled,
            survived=tuple(survived),
            harmless=tuple(harmless),
            waivers=waived,
            stale_waivers=tuple(_stale(self._waivers, planted, fates)) if sound else (),
            solutions=tuple(solutions),
            errors=tuple(dict.fromkeys(self._errors)),
            branch_coverage=percent,
            uncovered=tuple(uncovered),
            never_failed=tuple(sorted(self._unproven)) if sound and not sampled else (),
            untried=tuple(filter(None, (lack(name, "mutants") for name in to_mutate))),
            stale_cases=tuple(out_of_date(self._plan.checks_file, self.assignment)),
        )

    def _each(
        self, label: str, task: Callable[[Grader, Job], Product], jobs: Iterable[Job], count: int, setup: Setup
    ) -> Iterator[tuple[Job, Product]]:
        with self._progress(label, count) as advance, closing(in_parallel(task, jobs, setup, self._scope.jobs)) as done:
            for job, outcome in done:
                if outcome is None:
                    raise GraderError("A process of the audit died.")
                advance()
                yield job, outcome

    def _grade_solutions(self) -> list[GradedSolution]:
        variants = [variant for language in self._languages for variant in _own_solutions(self.assignment, language)]
        variants += [
            v for v in load_variants(self.assignment) if self._scope.variants and v.language in self._languages
        ]
        self.results = dict(self._each("Solutions", grade_variant, variants, len(variants), self._setup))
        solutions = []
        for variant in variants:
            result = self.results[variant]
            failures = [(item, failure) for item in result.items for failure in item.failures]
            self._errors += [failure.message for item, failure in failures if item.status == "error"]
            if variant.name != "template":  # Its stubs fail even a check that tests nothing.
                self._unproven -= {failure.check for _, failure in failures}
            solutions.append(
                GradedSolution(variant.language, variant.name, result.total, _differences(variant, result))
            )
        return solutions

    def _try_mutants(self, grader: Grader, chosen: list[Planted]) -> dict[Mutant, Fate]:
        setup = replace(self._setup, assignment=with_policy(self.assignment, repair=False))
        likeliest = {name: likeliest_checks(grader, name) for name in {each.mutant.language for each in chosen}}
        jobs = [MutantJob(each, first=likeliest[each.mutant.language].get(each.statement, ())) for each in chosen]
        found = {job.planted.mutant: fate for job, fate in self._each("Mutants", try_mutant, jobs, len(jobs), setup)}
        fates = {planted.mutant: found[planted.mutant] for planted in chosen}
        self._errors += [
            f"{fate.error} (on a mutant of {m.file}, line {m.line})" for m, fate in fates.items() if fate.error
        ]
        self._unproven -= {name for fate in fates.values() for name in fate.failed}
        # A mutant's trial ends at its first failure, so a later check may simply not have had its turn.
        # Where it is known which checks run its line, no other could fail it.
        killed = [job for job in jobs if fates[job.planted.mutant].status == "killed" and self._scope.sample is None]
        properties = {check.name for check in self._plan.checks if check.kind == "property"}
        trials = (
            MutantJob(job.planted, only)
            for job in killed
            if (only := frozenset(self._unproven.intersection(job.first or properties)))
        )
        for _, fate in self._each("Checks that have not failed", try_mutant, trials, len(killed), setup):
            self._unproven -= set(fate.failed)
        return fates

    def _sorted_out(self, grader: Grader, survivors: list[Planted]) -> tuple[list[Mutant], list[Mutant]]:
        """Those that the author must answer for, and the harmless."""
        remaining, harmless = list[Mutant](), list[Mutant]()
        for language in self._languages:
            if own := [each for each in survivors if each.mutant.language == language]:
                mutants = with_checks(grader, language, [each.mutant for each in own])
                own = [replace(planted, mutant=mutant) for planted, mutant in zip(own, mutants, strict=True)]
                with self._progress("Survivors", len(own)) as advance:
                    for mutant, is_harmless in sort_out(self._setup, language, own):
                        (harmless if is_harmless else remaining).append(mutant)
                        advance()
        return remaining, harmless

    def _with_reason(self, mutant: Mutant) -> Mutant:
        return msgspec.structs.replace(mutant, reason=next((w.reason for w in self._waivers if w.covers(mutant)), None))


def _own_solutions(assignment: Assignment, language: str) -> list[Variant]:
    folder = template_folder(assignment) / language
    if not (template := source_files(folder, language)):
        raise InputError(
            f"There is no {language_title(language)} template in {folder}."
            " Put the files that students start from there."
        )
    waived = template_waivers(assignment)
    return [
        Variant("reference", language, reference_files(assignment, language)),
        Variant("template", language, template, frozenset(item.id for item in assignment.items) - waived, waived),
    ]


def _differences(variant: Variant, result: Result) -> tuple[str, ...]:
    differences = replace(variant, loses=variant.loses & {item.id for item in result.items}).differences(result)
    earned = sum(item.points for item in result.items if item.id in variant.loses)
    if variant.name == "template" and earned and not differences:
        differences.append(f"earns {earned:g} points")
    if differences and result.problem:
        return (result.problem.text,)
    wrongly = [item for item in result.items if item.id not in variant.loses | variant.may_lose | variant.reviews]
    reasons = [f"{item.id}: {failure.message}" for item in wrongly for failure in item.failures[:1]]
    reasons += [f"{item.id}: {line}" for item in wrongly if item.status == "failed" for line in lint_lines(item)[:1]]
    return (*differences, *reasons[:3])


def _stale(waivers: list[Waiver], planted: list[Planted], fates: dict[Mutant, Fate]) -> Iterator[str]:
    for waiver in waivers:
        covered = [each.mutant for each in planted if waiver.covers(each.mutant)]
        if all(mutant in fates and fates[mutant].status != "survived" for mutant in covered):
            why = "its mutant no longer survives" if covered else "there is no such mutant"
            yield f"{waiver.language}, {waiver.method}, `{waiver.after}`: {why}"
