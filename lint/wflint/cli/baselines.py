"""`--write-baseline` and `--prune-baseline`."""

from pathlib import Path

from wflint.cli.output import emit
from wflint.engine import baseline
from wflint.engine.linting import Outcome
from wflint.engine.overrides import overridden
from wflint.engine.saving import write_atomically
from wflint.errors import UsageError
from wflint.report import Report, render
from wflint.wording import plural


def rewrite_baseline(path: Path, outcomes: list[Outcome], accepts_new: bool) -> None:
    """The outcomes were held against this file."""
    old = baseline.read_for_rewriting(path)
    entries = baseline.updated(old, [(outcome.scope, outcome.parking) for outcome in outcomes], accepts_new)
    try:
        write_atomically(path, baseline.render(entries).encode())
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
    new = [each for outcome in outcomes for each in outcome.parking.new]
    if accepts_new and (errors := [each for each in new if each.severity == "error"]):
        emit(f"Newly parked: {plural(len(errors), 'error')}.\n" + render(Report(errors, outcomes), "concise"))
    sentences = [f"The baseline {path} holds {plural(len(entries), 'finding')}."]
    if stale := sum(len(outcome.parking.stale) for outcome in outcomes):
        sentences.append(f"Dropped {stale:,} that no longer {'applies' if stale == 1 else 'apply'}.")
    if new and not accepts_new:
        sentences.append(f"{len(new):,} more {'is' if len(new) == 1 else 'are'} not in it.")
    enforced = [each for outcome in outcomes for each in outcome.diagnostics if each.enforced_by]
    if count := sum(each.rule != overridden.id for each in enforced):
        sentences.append(f"It cannot hold {plural(count, 'finding')} of enforced rules.")
    emit(" ".join(sentences) + "\n")
