"""`index.html`: the class on one offline page."""

import statistics

from grader.model.classroom import ClassReport
from grader.report import summary
from grader.report.html import render


def dashboard_page(report: ClassReport) -> str:
    decided = [row.result for row in report.rows if not row.result.undecided]
    totals, most = [result.total for result in decided], report.rows[0].result.max_score
    return render(
        "dashboard.html",
        report=report,
        most=most,
        decided=len(decided),
        median=round(statistics.median(totals), 1) if totals else None,
        mean=round(statistics.mean(totals), 1) if totals else None,
        groups=summary.needing_a_person(report),
        bins=summary.distribution(decided, most),
        rates=summary.pass_rates(report),
        mistakes=summary.common_mistakes(report),
        suspects=summary.suspect_cases(report),
        on_a_suspect=summary.ON_A_SUSPECT_CASE,
        attention=summary.attention,
        mistakes_of=summary.mistakes_of,
    )
