"""Apply fixes in memory, round after round, and keep a round only if linting again bears it out."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wflint.api import Severity
from wflint.engine.config import load_config
from wflint.engine.diagnostic import Diagnostic, Location, display_path
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.redaction import Redactor
from wflint.engine.registry import INTERFACE_AREAS
from wflint.engine.saving import write_atomically
from wflint.engine.targets import Target, absolute
from wflint.project.repository import Repository
from wflint.source.edits import Edit, apply_edits
from wflint.source.file import SourceFile, Span

_MAX_ROUNDS = 60
_NO_USE = "it would not mend the finding"
Lint = Callable[[Target, Options, Repository | None], Outcome]


class Change(NamedTuple):
    before: SourceFile
    after: SourceFile
    fix_count: int


class _Planned(NamedTuple):
    diagnostic: Diagnostic
    edits: list[Edit]


class _Verdict(NamedTuple):
    """What speaks against a round. `harms` says, by path, what is newly wrong there; '' stands for a crash."""

    harms: dict[str, str]
    unmended: set[tuple[str, str]]  # paths and rules


class Fixer:
    """`lint` decides which findings are fixed. One that a baseline parks is fixed like any other.

    The fixes that a failed round points at become suspects. They wait until all others are in, and are then tried
    again, all files at once, so the rounds do not grow with the number of files. `dropped` has the reason for each
    that fails on its own.
    """

    def __init__(self, target: Target, options: Options, with_unsafe: bool, lint: Lint = lint_target) -> None:
        self._lint_target = lint
        self.target = target
        self.with_unsafe = with_unsafe
        # Rules that are not selected still judge the result, and so do findings that are not shown.
        config = load_config(target.open(), options.config, options.flags, options.siblings)
        self._least = config.min_severity
        # An enforced rule runs though the flags choose others, but then its fixes were not asked for.
        self._is_narrowed = "select" in options.flags or "ignore" in options.flags
        self._chosen = config.chosen
        flags = {**options.flags, "baseline": None, "min-severity": "note"}
        self.options = options._replace(with_all_errors=True, flags=flags)
        self.repository: Repository = target.open()
        self.changes: dict[Path, Change] = {}
        self.dropped: dict[tuple[str, str], str] = {}
        self.is_unfinished = False
        self._suspects: set[tuple[str, str]] = set()
        self._most: dict[str, int] = {}  # fixes in a round: by path for suspects, and under '' in all

    def run(self) -> list[Change]:
        outcome = self._lint()
        for _ in range(_MAX_ROUNDS):
            batch = self._next_batch(outcome)
            if not batch or outcome.faults:
                break
            previous = self._apply(batch)
            result = self._lint()
            verdict = _judge(outcome, result, batch)
            if verdict.harms or verdict.unmended:
                for path, before in previous.items():
                    self.repository.replace(path, before)
                self._blame(batch, verdict)
                continue
            outcome, self._most = result, {path: most * 2 for path, most in self._most.items()}
            for path, before in previous.items():
                count = sum(any(edit.span.file is before for edit in each.edits) for each in batch)
                earlier = self.changes.get(path, Change(before, before, 0))
                self.changes[path] = Change(earlier.before, self.repository.source(path), earlier.fix_count + count)
        else:
            self.is_unfinished = bool(self._next_batch(outcome))
        return [change for change in self.changes.values() if change.before.text != change.after.text]

    def _lint(self) -> Outcome:
        return self._lint_target(self.target, self.options, self.repository)

    def _next_batch(self, outcome: Outcome) -> list[_Planned]:
        wanted = [each for each in outcome.diagnostics if self._is_wanted(each)]
        chosen = [each for each in wanted if name_of(each) not in self._suspects]
        if not chosen:
            for path, found in _by_path(wanted).items():
                chosen += [each for each in found if each.rule == found[0].rule][: self._most.get(path)]
        return self._plan(chosen)[: self._most.get("")]

    def _is_wanted(self, diagnostic: Diagnostic) -> bool:
        fix, least = diagnostic.fix, self._least or Severity.NOTE
        is_chosen = diagnostic.rule in self._chosen and Severity(diagnostic.severity).rank >= least.rank
        return (
            fix is not None
            and (fix.is_safe or self.with_unsafe)
            and (is_chosen or bool(diagnostic.enforced_by and not self._is_narrowed))
            and name_of(diagnostic) not in self.dropped
        )

    def _blame(self, batch: list[_Planned], verdict: _Verdict) -> None:
        tried = [each.diagnostic for each in batch]
        blamed = [each for each in tried if each.path in verdict.harms or (each.path, each.rule) in verdict.unmended]
        if len(tried) == 1:
            self.dropped[name_of(tried[0])] = next(iter(verdict.harms.values()), _NO_USE)
            self._most.clear()
        elif not blamed:  # the harm is in another file, so halve the round until its cause stands alone
            self._most[""] = len(tried) // 2
        elif name_of(tried[0]) not in self._suspects:
            self._suspects.update(map(name_of, blamed))
        else:
            for path, found in _by_path(blamed).items():
                if path in verdict.harms and len(found) > 1:
                    self._most[path] = len(found) // 2
                else:
                    self.dropped |= dict.fromkeys(map(name_of, found), verdict.harms.get(path, _NO_USE))

    def _plan(self, diagnostics: list[Diagnostic]) -> list[_Planned]:
        """The fixes that touch no text of an earlier one. The others wait for the next round."""
        planned = []
        taken: dict[SourceFile, list[Span]] = {}
        for diagnostic in diagnostics:
            assert diagnostic.fix is not None
            edits = [Edit(self._span(location), text) for location, text in diagnostic.fix.edits]
            spans = [edit.span for edit in edits]
            if not any(
                span.start <= other.end and other.start <= span.end
                for span in spans
                for other in taken.get(span.file, ())
            ):
                planned.append(_Planned(diagnostic, edits))
                for span in spans:
                    taken.setdefault(span.file, []).append(span)
        return planned

    def _span(self, place: Location) -> Span:
        file = self.repository.source(absolute(place.path))
        return Span(file, file.offset_of(place.line, place.column), file.offset_of(place.end_line, place.end_column))

    def _apply(self, batch: list[_Planned]) -> dict[Path, SourceFile]:
        """Returns the files as they were."""
        by_file: dict[SourceFile, list[Edit]] = {}
        for edit in (edit for each in batch for edit in each.edits):
            by_file.setdefault(edit.span.file, []).append(edit)
        for file, edits in by_file.items():
            self.repository.replace(file.path, file.with_text(apply_edits(file.text, edits)))
        return {file.path: file for file in by_file}

    def redactor(self) -> Redactor:
        return Redactor([definition.document for definition in self.repository.loaded])


def name_of(diagnostic: Diagnostic) -> tuple[str, str]:
    """It stays the same from round to round."""
    return diagnostic.path, diagnostic.fingerprint


def _by_path(diagnostics: list[Diagnostic]) -> dict[str, list[Diagnostic]]:
    found: dict[str, list[Diagnostic]] = {}
    for each in diagnostics:
        found.setdefault(each.path, []).append(each)
    return found


def _judge(before: Outcome, after: Outcome, batch: list[_Planned]) -> _Verdict:
    """No file may get a new error, or break an interface. Each rule that was fixed must have less to say there."""

    def faults(outcome: Outcome) -> Counter[tuple[str, str]]:
        return Counter(
            (each.path, each.rule)
            for each in outcome.diagnostics
            if each.severity == "error" or (each.severity == "warning" and each.rule.startswith(INTERFACE_AREAS))
        )

    def weight(outcome: Outcome) -> Counter[tuple[str, str]]:
        """A finding may stand for several places, of which its fix mends some. That it must fall makes fixing end."""
        weights: Counter[tuple[str, str]] = Counter()
        for each in outcome.diagnostics:
            weights[each.path, each.rule] += 1 + len(each.related) + (each.fix is not None)
        return weights

    harms = {path: f"it would bring a new finding of `{rule}`" for path, rule in faults(after) - faults(before)}
    if after.faults:
        return _Verdict({"": "a rule crashes on its result"}, set())
    fixed = {(each.diagnostic.path, each.diagnostic.rule) for each in batch}
    return _Verdict(harms, fixed - (weight(before) - weight(after)).keys())


def save(change: Change) -> str | None:
    """Write a fixed file, or say why it was left alone."""
    path = change.before.path
    try:
        if path.read_bytes() != change.before.encode(change.before.text):
            return f"{display_path(path)} changed while it was being fixed, and was left alone"
        write_atomically(path, change.after.encode(change.after.text))
    except OSError as error:
        return f"{display_path(path)} could not be written and is unchanged: {error.strerror}"
    return None
