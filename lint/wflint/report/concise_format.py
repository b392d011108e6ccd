"""One line a finding."""

from wflint.report import Report
from wflint.report.inert import inert


def render(report: Report) -> str:
    return "".join(
        inert(f"{each.path}:{each.line}:{each.column}: {each.severity}[{each.rule}] {each.message}") + "\n"
        for each in report.diagnostics
    )
