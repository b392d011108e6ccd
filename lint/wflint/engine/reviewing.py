"""Review one repository's change, with every credential masked."""

from collections.abc import Sequence
from typing import NamedTuple

from wflint.engine.changes import judge, open_change
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options, Outcome
from wflint.engine.planning import masked
from wflint.engine.redaction import Redactor
from wflint.engine.targets import Target
from wflint.plan.comparison import compare
from wflint.plan.differences import Difference


class Review(NamedTuple):
    """`base` is the old side's commit, if there is one. `mended` counts its findings that are gone."""

    base: str | None
    differences: Sequence[Difference]
    outcome: Outcome
    mended: int


def review_target(target: Target, options: Options) -> Review:
    """Raises UsageError."""
    with open_change(target, options) as change:
        outcome, before, after, earlier, mended, _ = judge(change, target, options, counts_mended=True)
        now = [*outcome.diagnostics, *outcome.standing, *(each for _, each in outcome.parking.applying)]
        differences = compare(before, after, change, (_malformed(earlier), _malformed(now)))
        mask = Redactor([*before.documents, *after.documents]).mask
        shown = [masked(each, mask)._replace(kind=each.kind, risk=each.risk) for each in differences]
        return Review(change.base, shown, outcome, mended)


def _malformed(found: Sequence[Diagnostic]) -> set[str]:
    return {each.repository_path for each in found if each.severity == "error" and each.rule.startswith("syntax/")}
