"""The last step before a report. It follows baselines and `--since`, which need every finding on its own."""

from collections.abc import Iterable

from wflint.api import Severity
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.ruleset import RuleSet


def reported(diagnostics: Iterable[Diagnostic], least: Severity | None, rules: RuleSet) -> list[Diagnostic]:
    """Those that are enforced or at least this grave, with one for each rule that is about the whole repository."""
    kept = []
    decisions: dict[tuple[str, str, bool], list[Diagnostic]] = {}
    for each in diagnostics:
        if least is not None and not each.enforced_by and Severity(each.severity).rank < least.rank:
            continue
        if rules.with_id(each.rule).is_one_decision:
            decisions.setdefault((each.rule, each.severity, each.must_fail), []).append(each)
        else:
            kept.append(each)
    return sorted([*kept, *map(_as_one, decisions.values())], key=lambda each: each.order)


def _as_one(found: list[Diagnostic]) -> Diagnostic:
    first, *others = found
    if not others:
        return first
    return first._replace(
        message=f"{first.message} (one of {len(found):,} such places)",
        related=(*first.related, *(each.location._replace(message="here too") for each in others)),
        places=sum(each.places for each in found),
    )
