"""Of repositories that are linted together, lint again only those that have changed.

The unit is a repository because it shares nothing with the others but what it reads. Workflows of one repository share
their analyses, and rules compare them with each other.
"""

from pathlib import Path
from typing import Any

from wflint import readings
from wflint.api import Severity
from wflint.engine import baseline, diagnostic, manual
from wflint.engine.cache.entry import Entry, key_of
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.targets import Target

# Loading makes no object of any other type.
_RECORDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *(Outcome, baseline.Entry, baseline.Parking, baseline.Scope, manual.Description, manual.Page),
        *(diagnostic.Diagnostic, diagnostic.Location, diagnostic.ProposedFix, diagnostic.Replacement),
        *(diagnostic.Traits, diagnostic.Unanalysed),
    )
}
_COLLECTIONS: dict[str, Any] = {kind.__name__: kind for kind in (list, tuple, frozenset)}
_TEXTS: dict[str, Any] = {"Path": Path, "Severity": Severity}


def lint_or_recall(target: Target, options: Options) -> Outcome:
    """As `lint_target`, for files that are on disk."""
    asked_for = target.root, target.is_loose, target.is_whole, target.files
    entry = Entry(key_of(asked_for, options, Path.cwd()))  # the paths in a report start from the current folder
    if (stored := entry.recall()) is not None:
        outcome: Outcome = from_json(stored)
        return outcome
    with readings.recording() as read:
        outcome = lint_target(target, options)
    if not outcome.faults:
        parked = (*outcome.parking.stale, *(each for each, _ in outcome.parking.applying))
        pages = (text for rule in outcome.added_rules for text in rule.page)
        unmasked = [*outcome.notices, *(each.message for each in parked), *pages]
        try:
            entry.keep(read, to_json(outcome), unmasked)
        except TypeError:  # a plugin's finding may hold anything
            read.check_for_credentials(unmasked)
    readings.adopt(read)
    return outcome


def to_json(value: Any) -> Any:
    """What JSON lacks is a list of its type's name and its parts. Raises TypeError for what could not be loaded."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, Path | Severity):
        return ["Path" if isinstance(value, Path) else "Severity", str(value)]
    if (kind := type(value).__name__) not in _RECORDS and kind not in _COLLECTIONS:
        raise TypeError(kind)
    return [kind, *map(to_json, value)]


def from_json(stored: Any) -> Any:
    if type(stored) is not list:
        return stored
    kind, *parts = stored
    if kind in _TEXTS:
        return _TEXTS[kind](*parts)
    return _RECORDS[kind](*map(from_json, parts)) if kind in _RECORDS else _COLLECTIONS[kind](map(from_json, parts))
