"""Keep the first release's baseline entries at work where a mistake is now reported a little differently.

Such an entry has only a fingerprint. What it pointed at is found again by trying the texts that it may have been.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from wflint.api import Severity
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.fingerprints import fingerprint, identity
from wflint.engine.ruleset import RuleSet
from wflint.project.repository import YAML_SUFFIXES, Repository

_TOKENS_AROUND = 50  # on each side of a finding's start
_MOST_COPIES = 10  # of one text under the same keys


class Unmatched(NamedTuple):
    """An entry whose fingerprint no finding has."""

    path: str
    rule: str
    fingerprint: str
    places: int


def rematch(
    findings: Mapping[int, Diagnostic], entries: Mapping[int, Unmatched], repository: Repository, rules: RuleSet
) -> dict[int, int]:
    """For a finding's position, that of the entry for the same mistake. Each of its places counts once."""
    free: dict[str, dict[int, Unmatched]] = {}
    for at, entry in entries.items():
        free.setdefault(entry.path, {})[at] = entry
    pairs: dict[int, int] = {}
    for search in (_on_its_line, _for_more_places):
        for at, finding in findings.items():
            in_file = free.get(finding.repository_path) if at not in pairs else None
            if in_file and (found := next(search(finding, in_file, repository, rules), None)) is not None:
                pairs[at] = found
                entry = in_file.pop(found)
                if entry.places > finding.places:
                    in_file[found] = entry._replace(fingerprint="", places=entry.places - finding.places)
    return pairs


def _on_its_line(
    finding: Diagnostic, entries: Mapping[int, Unmatched], repository: Repository, rules: RuleSet
) -> Iterator[int]:
    """Entries of its rule for any part of its line, as `irm URL | iex` for `irm URL`; then of kindred rules."""
    path = repository.find(finding.repository_path)
    if path is None or path.suffix not in YAML_SUFFIXES:
        return
    document, place = repository.definition(path).document, finding.location
    keys = [entry.key.text for entry in document.entries_at(document.file.offset_of(place.line, place.column))]
    positions = {entry.fingerprint: at for at, entry in entries.items()}
    own = place.excerpt[place.column - 1 : place.end_column - 1 if place.end_line == place.line else None]
    for rule in sorted({entry.rule for entry in entries.values()}, key=lambda rule: (rule != finding.rule, rule)):
        is_same = finding.rule in (rules.selected_by(rule) or ())
        for text in _stretches(place.excerpt, place.column) if is_same else [own] * _is_kindred(rule, finding, rules):
            known = identity(rule, finding.repository_path, keys, text)
            for number in range(1, _MOST_COPIES + 1):
                if (at := positions.get(fingerprint(known, number))) is not None:
                    yield at


def _stretches(line: str, column: int) -> Iterator[str]:
    """The parts of a line that start and end between words or signs."""
    tokens = [match.start() for match in re.finditer(r"\w+|\S", line)]
    middle = sum(start < column for start in tokens)
    edges = [*tokens, len(line)][max(0, middle - _TOKENS_AROUND) : middle + _TOKENS_AROUND]
    return (line[start:end] for start, end in combinations(edges, 2))


def _is_kindred(earlier: str, finding: Diagnostic, rules: RuleSet) -> bool:
    """Whether it may be a better diagnosis than that rule's: of its area, no graver, and no exploit or policy."""
    rule = rules.with_id(finding.rule)
    if rule.is_security or rule.is_strict or earlier.partition("/")[0] != rule.id.partition("/")[0]:
        return False
    return any(
        old.severity.rank >= Severity(finding.severity).rank and rule.id not in old.yields_to
        for old in map(rules.with_id, rules.selected_by(earlier) or ())
    )


def _for_more_places(
    finding: Diagnostic, entries: Mapping[int, Unmatched], repository: Repository, rules: RuleSet
) -> Iterator[int]:
    """One finding for many places stands at the first of them, which may now be told apart from the rest."""
    return (at for at, entry in entries.items() if entry.rule == finding.rule and 1 < finding.places <= entry.places)
