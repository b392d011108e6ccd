"""A baseline: findings that are accepted for now."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wflint import disk
from wflint.api import Severity
from wflint.engine.diagnostic import Diagnostic, Traits, display_path
from wflint.engine.matching import Known, Pair, new_or_worse, pair_up
from wflint.engine.ruleset import RuleSet
from wflint.errors import UsageError
from wflint.project.repository import Repository
from wflint.version import __version__

VERSION = 1  # fields may be added, as every release ignores those that it does not know
_CONFLICT_MARKER = r"(?m)^(?:<{7}|={7}|>{7}|\|{7})"


class Entry(NamedTuple):
    """`repository` is the name of its folder, and empty in a baseline written for one repository.

    The first release wrote no `traits` and no `severity`. Its entries match by `fingerprint`.
    """

    path: str
    rule: str
    message: str
    fingerprint: str
    repository: str = ""
    places: int = 1
    severity: str = ""
    traits: Traits | None = None

    @staticmethod
    def of(each: Diagnostic, repository: str = "") -> "Entry":
        texts = (each.repository_path, each.rule, each.message, each.fingerprint)
        return Entry(*texts, repository, each.places, each.severity, each.traits)

    @property
    def order(self) -> tuple[str, ...]:
        return self.repository, self.path, self.rule, self.message, self.fingerprint


class Scope(NamedTuple):
    """What a run looked at. `paths` is None for a whole repository. Unless `is_complete`, silence proves nothing."""

    repository: str
    paths: frozenset[str] | None
    rules: frozenset[str]
    is_complete: bool = True

    def holds(self, entry: Entry) -> bool:
        return entry.repository in ("", self.repository)

    def covers(self, entry: Entry, known: RuleSet) -> bool:
        ran = (known.selected_by(entry.rule) or frozenset()) <= self.rules
        return self.is_complete and self.holds(entry) and ran and (self.paths is None or entry.path in self.paths)


class Parking(NamedTuple):
    """A run's findings held against a baseline. `applying` has the finding that each entry still stands for."""

    new: Sequence[Diagnostic] = ()
    applying: Sequence[tuple[Entry, Diagnostic]] = ()
    stale: Sequence[Entry] = ()


def _traits(row: dict[str, Any], is_ours: bool) -> Traits:
    given = {name: row[name] for name in Traits._fields if name in row}
    for name, value in given.items():
        usual = Traits._field_defaults[name]
        if isinstance(usual, tuple):
            given[name] = None if value is None and name == "names" else tuple(map(str, value))
        else:
            given[name] = type(usual)(value)
    traits = Traits(**given)
    # Another release words its messages otherwise, so what they name says nothing.
    return traits if is_ours else traits._replace(names=None)


def _entry(row: dict[str, Any], is_ours: bool) -> Entry:
    path, rule, message, fingerprint = (str(row[name]) for name in Entry._fields[:4])
    entry = Entry(path, rule, message, fingerprint, str(row.get("repository", "")), int(row.get("places", 1)))
    if "traits" not in row:
        return entry
    return entry._replace(severity=Severity(row["severity"]).value, traits=_traits(row["traits"], is_ours))


def read_baseline(path: Path, mends_conflicts: bool = False) -> list[Entry]:
    """Raises UsageError. With `mends_conflicts`, a file with git's conflict markers gives both sides' entries."""
    shown = display_path(path)
    try:
        raw = disk.read_whole(path)
        text = raw.decode(json.detect_encoding(raw))
        if re.search(_CONFLICT_MARKER, text) and '"entries"' in text:
            if not mends_conflicts:
                raise UsageError(
                    f"{shown}: this baseline has a merge conflict; `--prune-baseline` resolves it and accepts nothing"
                )
            data = _both_sides(text)
        else:
            data = json.loads(text)
        if data["version"] != VERSION:
            raise UsageError(f"{shown}: this baseline has format {data['version']}; upgrade wflint to read it")
        return list(dict.fromkeys(_entry(row, data.get("wflint") == __version__) for row in data["entries"]))
    except OSError as error:
        raise UsageError(f"{shown}: cannot read the baseline: {error.strerror}; `--write-baseline` makes one") from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise UsageError(f"{shown}: this is not a wflint baseline, or it is damaged") from None


def read_for_rewriting(path: Path) -> list[Entry]:
    """Raises UsageError for a file that is something else, so that it is not overwritten."""
    return read_baseline(path, mends_conflicts=True) if path.is_file() and path.stat().st_size else []


def _both_sides(text: str) -> dict[str, Any]:
    """Each entry has a line to itself, so the lines can be read one by one. The common ancestor's are left out."""
    text = re.sub(r"(?ms)^\|{7}.*?^={7}", "=======", text)
    heads = [json.loads(line + "]}") for line in text.splitlines() if line.startswith('{"version"')]
    rows = [json.loads(line.rstrip(", ")) for line in text.splitlines() if line.startswith("  {")]
    head = max(heads, key=lambda each: (each["version"], each.get("wflint") != __version__))
    return {**head, "entries": rows}


def park(
    diagnostics: Sequence[Diagnostic], entries: list[Entry], scope: Scope, repository: Repository, rules: RuleSet
) -> Parking:
    held = [entry for entry in entries if scope.holds(entry)]
    pairs = _by_fingerprint(diagnostics, held, scope, repository, rules)
    described = [at for at, entry in enumerate(held) if entry.traits]
    waiting = [at for at in range(len(diagnostics)) if at not in pairs] if described else []
    # An entry for a file that the run left out is not free to be taken for a finding that moved.
    described = [at for at in described if _is_in_sight(held[at], diagnostics, scope, repository)]
    earlier, now = [_known(held[at], rules) for at in described], [Known.of(diagnostics[at]) for at in waiting]
    for at, pair in pair_up(earlier, now, repository, rules).items():
        pairs[waiting[at]] = Pair(described[pair.earlier], pair.worse)
    taken = {pair.earlier for pair in pairs.values()}
    return Parking(
        new_or_worse(diagnostics, pairs),
        [(held[pair.earlier], diagnostics[at]._replace(worse=pair.worse)) for at, pair in pairs.items()],
        [entry for at, entry in enumerate(held) if at not in taken and scope.covers(entry, rules)],
    )


def _is_in_sight(entry: Entry, diagnostics: Sequence[Diagnostic], scope: Scope, repository: Repository) -> bool:
    if scope.paths is None or entry.path in scope.paths or repository.find(entry.path) is None:
        return True
    return any(each.rule == entry.rule and each.repository_path == entry.path for each in diagnostics)


def _by_fingerprint(
    diagnostics: Sequence[Diagnostic], entries: list[Entry], scope: Scope, repository: Repository, rules: RuleSet
) -> dict[int, Pair]:
    """The findings that the first release's entries stand for."""
    positions = {entry.fingerprint: at for at, entry in enumerate(entries) if entry.traits is None}
    found: dict[int, int] = {}
    for at, each in enumerate(diagnostics):
        if known := next(filter(positions.__contains__, (each.fingerprint, *each.former_fingerprints)), None):
            found[at] = positions[known]
    left = {at: entries[at] for at in sorted({*positions.values()} - {*found.values()})}
    if left and len(found) < len(diagnostics):
        from wflint.engine.first_entries import Unmatched, rematch

        waiting = {at: each for at, each in enumerate(diagnostics) if at not in found}
        unmatched = {
            at: Unmatched(entry.path, entry.rule, entry.fingerprint, entry.places)
            for at, entry in left.items()
            if scope.covers(entry, rules)
        }
        found |= rematch(waiting, unmatched, repository, rules)
    return {
        at: Pair(other, "it is in more places than it was" if diagnostics[at].places > entries[other].places else "")
        for at, other in found.items()
    }


def _known(entry: Entry, rules: RuleSet) -> Known:
    assert entry.traits is not None
    rule = min(rules.selected_by(entry.rule) or [entry.rule])
    return Known(rule, entry.path, entry.severity, entry.places, entry.traits)


def updated(old: list[Entry], runs: list[tuple[Scope, Parking]], accepts_new: bool) -> list[Entry]:
    """Entries that these runs did not look at are kept, and those that still apply describe their findings afresh."""
    is_shared = len({scope.repository for scope, _ in runs}) > 1 or any(entry.repository for entry in old)
    gone, fresh = set[Entry](), []
    for scope, parking in runs:
        continued = [(entry, each) for entry, each in parking.applying if accepts_new or not each.worse]
        gone |= {*parking.stale, *(entry for entry, _ in continued)}
        found = [*(each for _, each in continued), *(parking.new if accepts_new else ())]
        fresh += [Entry.of(each, scope.repository if is_shared else "") for each in found]
    kept = [entry for entry in old if entry not in gone]
    entries = {(entry.repository, entry.fingerprint): entry for entry in kept + fresh}
    return sorted(entries.values(), key=lambda entry: entry.order)


def _row(record: Entry | Traits) -> dict[str, Any]:
    """Without the fields that have their usual value."""
    usual = record._field_defaults
    fields = {name: value for name, value in record._asdict().items() if name not in usual or value != usual[name]}
    return {name: _row(value) if isinstance(value, Traits) else value for name, value in fields.items()}


def render(entries: Iterable[Entry]) -> str:
    """One entry a line, so that a change to the file is easy to review."""
    lines = ",".join("\n  " + json.dumps(_row(entry)) for entry in entries)
    return f'{{"version": {VERSION}, "wflint": "{__version__}", "entries": [{lines}\n]}}\n'
