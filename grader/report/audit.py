"""An audit in the terminal and as a page."""

import json

from grader.model.audit import Audit, Mutant
from grader.model.wording import listed
from grader.report.terminal import Screen, say, show_diff
from grader.report.text import counted

MOST_WAIVERS_SHOWN = 10


def waiver_for(mutant: Mutant) -> str:
    """What to paste into waivers.toml."""
    values = {"language": mutant.language, "method": mutant.method, "before": mutant.before, "after": mutant.after}
    lines = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in (values | {"reason": ""}).items()]
    return "\n".join(["[[waivers]]", *lines])


def advice_on(mutant: Mutant) -> str:
    """For a survivor. Its `example` is to follow."""
    if mutant.example and mutant.checks:
        return f"Add this to {mutant.checks[0]}, which then catches it, and run grader cases:"
    if mutant.example:
        return "No check was found that could catch it. This one does, once you name its item:"
    if not mutant.checks:
        return "No input was found that runs this line. Add an @example that does, or mark it `grader: ungraded`."
    if not mutant.inputs_tried:
        return f"Add a test or a case that shows it. Its line is run by {listed(mutant.checks)}."
    return f"No input was found that shows it. Its line is run by {listed(mutant.checks)}."


def why_harmless(mutant: Mutant) -> str:
    """Its `example` is to follow."""
    if mutant.example:
        return f"Only an input unlike the examples shows it. If such inputs are fair, add this to {mutant.checks[0]}:"
    return mutant.reason or f"No difference showed in {counted(mutant.inputs_tried, 'input')} that ran this line."


def lists(audit: Audit) -> dict[str, list[str]]:
    """Everything but the mutants that there is to tell, by heading."""
    misjudged = [f"{s.language} {s.name}: {difference}" for s in audit.solutions for difference in s.differences]
    found = {
        "Checks that broke": audit.errors,
        "Misjudged solutions": misjudged,
        "Graded code that the saved cases never run": audit.uncovered,
        "Checks that never failed on anything": audit.never_failed,
        "Saved cases that are out of date (run grader cases)": audit.stale_cases,
        "Waivers that no longer apply": audit.stale_waivers,
        "What was not tried": audit.untried,
    }
    return {heading: list(entries) for heading, entries in found.items() if entries}


def show_audit(out: Screen, audit: Audit) -> None:
    say(out, f"Audit of {audit.title}", "bold")
    for mutant in audit.survived:
        say(out, f"\nSurvived: {mutant.file}, line {mutant.line}, in {mutant.method} ({mutant.kind})", "bold red")
        show_diff(out, mutant.diff)
        say(out, advice_on(mutant), indent=2)
        if mutant.example:
            say(out, mutant.example, "cyan", 4)
    if audit.survived:
        say(out, "\nA survivor is a fault, planted in the solution, that kept full marks.")
        say(out, "Put the comment `grader: ungraded` on code that is not graded.")
    if doubtful := [mutant for mutant in audit.survived if not mutant.example][:MOST_WAIVERS_SHOWN]:
        say(out, "If one behaves just like the reference, add it with a reason to waivers.toml:\n")
        say(out, "\n\n".join(map(waiver_for, doubtful)), "cyan", 4)
    if audit.harmless:
        say(out, "\nHarmless, as far as a search can tell", "bold")
    for mutant in audit.harmless:
        say(out, f"{mutant.file}, line {mutant.line}: {mutant.before}  ->  {mutant.after}", indent=2)
        say(out, f"{why_harmless(mutant)} {mutant.example}".rstrip(), "dim", 4)
    for heading, entries in lists(audit).items():
        say(out, f"\n{heading}", "bold yellow")
        say(out, "\n".join(entries), indent=2)
    right = sum(not solution.differences for solution in audit.solutions)
    say(out, f"\nSolutions        {right} of {len(audit.solutions)} judged as they should be")
    harmless = f"{len(audit.harmless)} harmless, " if audit.harmless else ""
    counts = f"{audit.killed} killed, {harmless}{audit.waived} waived, {len(audit.survived)} survived"
    say(out, f"Mutants          {audit.mutants}{' (a sample)' if audit.sampled else ''}: {counts}")
    if audit.branch_coverage is not None:
        say(out, f"Branch coverage  {audit.branch_coverage:g}% of the graded Python code")
    say(out, f"The audit {'passed' if audit.passed else 'failed'}.", "bold green" if audit.passed else "bold red")


def audit_page(audit: Audit) -> str:
    from grader.report.html import render

    wording = {"waiver_for": waiver_for, "advice_on": advice_on, "why_harmless": why_harmless}
    return render("audit.html", audit=audit, lists=lists(audit), **wording)
