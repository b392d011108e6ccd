"""The type checker. Each field is checked once, and each rule picks the flaws of its own kind."""

from wflint.analysis.facts import Facts, analysis
from wflint.analysis.typecheck.fields import check_field
from wflint.analysis.typecheck.report import Flaw, Report
from wflint.model.workflow import Definition

__all__ = ["Flaw", "Report", "flaws", "reports"]


@analysis
def reports(facts: Facts, definition: Definition) -> list[Report]:
    """One for each field, with the type of every node."""
    return [check_field(facts, field) for field in definition.fields]


@analysis
def _by_kind(facts: Facts, definition: Definition) -> dict[str, list[Flaw]]:
    found: dict[str, list[Flaw]] = {}
    for report in reports(facts, definition):
        for flaw in report.flaws:
            found.setdefault(flaw.problem.kind, []).append(flaw)
    return found


def flaws(facts: Facts, definition: Definition, kind: str) -> list[Flaw]:
    return _by_kind(facts, definition).get(kind, [])
