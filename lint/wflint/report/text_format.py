"""Findings with their source, for people."""

import re
from collections.abc import Iterable
from itertools import groupby
from unicodedata import combining, east_asian_width

import click

from wflint.api import Severity
from wflint.engine.diagnostic import Diagnostic, Location
from wflint.report import Report
from wflint.report.inert import inert
from wflint.report.summary import closing_line, repository_lines, unanalysed_lines

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_EXCERPT_WIDTH = 140
_MAX_ALIKE = 2
# The names of jobs and steps, in which the repeats of one cause differ.
_OWNER = r"(?<=job )`[^`]*`|(?<=step )`[^`]*`|(?<=of )\d+ other steps?"


def render(report: Report) -> str:
    """A terminal shows the end, so the gravest findings come last and the folded notes first."""
    unfolded = {str(outcome.root) for outcome in report.outcomes if outcome.wants_notes}
    named = frozenset[str]().union(*(outcome.named for outcome in report.outcomes))
    folded, shown = list[Diagnostic](), list[Diagnostic]()
    for each in report.diagnostics:
        is_folded = (
            each.severity == "note" and not each.must_fail and each.rule not in named and each.root not in unfolded
        )
        (folded if is_folded else shown).append(each)
    shown.sort(key=lambda each: Severity(each.severity).rank)
    gaps = [click.style(line, fg="yellow") for line in unanalysed_lines(report.outcomes)]
    closing = "\n".join([*repository_lines(report), *gaps, click.style(closing_line(report), bold=True)])
    text = "\n\n".join(filter(None, [_notes(folded), *blocks(shown), closing])) + "\n"
    return text if report.colour else click.unstyle(text)


def _notes(notes: list[Diagnostic]) -> str:
    """A line for each rule, in the words of its first note."""
    by_rule: dict[str, list[Diagnostic]] = {}
    for each in notes:
        by_rule.setdefault(each.rule, []).append(each)
    lines = []
    for rule, (first, *others) in sorted(by_rule.items(), key=lambda item: (-len(item[1]), item[0])):
        title = click.style(f"note[{rule}]", fg=_COLOURS["note"], bold=True)
        rest = f" and {len(others):,} more" if others else ""
        hint = click.style(f"({inert(first.path)}:{first.line}{rest}; see `--select {rule}`)", dim=True)
        lines.append(f"{title}: {inert(first.message)} {hint}")
    return "\n".join(lines + ["`--min-severity note` shows every note in full, and `warning` none."] * (len(lines) > 1))


def blocks(diagnostics: Iterable[Diagnostic]) -> list[str]:
    """Findings with one cause are shown once: the first stands for the rest, whose places are listed."""
    causes: dict[tuple[str, ...], list[Diagnostic]] = {}
    for each in diagnostics:
        words = re.sub(_OWNER, "", each.message)
        causes.setdefault((each.root, each.rule, each.severity, words, each.help, each.worse), []).append(each)
    return [_block(first) + _listed("also", [each.location for each in rest]) for first, *rest in causes.values()]


def _listed(title: str, places: list[Location]) -> str:
    lines = []
    for path, group in groupby(sorted(places), key=lambda each: each.path):
        numbers = ", ".join(dict.fromkeys(str(each.line) for each in group))
        lines.append(f"\n  {click.style(title, bold=True)}: {inert(path)}:{numbers}")
    return "".join(lines)


def _block(diagnostic: Diagnostic) -> str:
    colour, main = _COLOURS[diagnostic.severity], diagnostic.location
    evidence = diagnostic.evidence
    # A trail is shown whole, and of places with the same label the first few.
    labels = [place.message for place in evidence]
    extra = [
        place
        for at, place in enumerate(evidence)
        if place not in diagnostic.trail and labels[:at].count(place.message) >= _MAX_ALIKE
    ]
    places = sorted(
        [main, *(place for place in evidence if place not in extra)],
        key=lambda place: (place.path != main.path, place[:3]),
    )
    gutter = max(2, *(len(str(place.line)) for place in places))
    title = click.style(f"{diagnostic.severity}[{diagnostic.rule}]", fg=colour, bold=True)
    lines = [f"{title}: {click.style(inert(diagnostic.message), bold=True)}"]
    for path, in_file in groupby(places, key=lambda place: place.path):
        group = list(in_file)
        first = main if path == main.path else group[0]
        lines.append(f"{' ' * gutter}{_frame('-->')} {inert(path)}:{first.line}:{first.column}")
        shown = None
        for place in group:
            source, indent, width = _window(place)
            if shown != (place.line, source):
                shown = (place.line, source)
                lines.append(f"{_frame(f'{place.line:>{gutter}} |')} {source}".rstrip())
            marks = f"{('^' if place is main else '-') * width} {inert(place.message)}".rstrip()
            underline = click.style(marks, fg=colour if place is main else "blue", bold=True)
            lines.append(f"{' ' * gutter} {_frame('|')} {' ' * indent}{underline}")
    if diagnostic.worse:
        lines.append(f" {click.style('worse', bold=True)}: {inert(diagnostic.worse)}")
    if diagnostic.enforced_by and diagnostic.enforced_by not in diagnostic.message:
        lines.append(f"  {click.style('note', bold=True)}: enforced by {inert(diagnostic.enforced_by)}")
    lines.append(f"  {click.style('help', bold=True)}: {inert(diagnostic.help)}")
    if fix := diagnostic.fix:
        flags = "--fix" if fix.is_safe else "--fix --unsafe-fixes"
        lines.append(f"   {click.style('fix', bold=True)}: {inert(fix.title)} ({flags})")
    return "\n".join(lines) + _listed("more", extra)


def _frame(text: str) -> str:
    return click.style(text, fg="blue", bold=True)


def _window(place: Location) -> tuple[str, int, int]:
    """The part of the line to show, and the offset and width of its underline in terminal cells."""
    source = inert("|" + place.excerpt)[1:].rstrip()
    start = place.column - 1
    end = place.end_column - 1 if place.end_line == place.line else len(source)
    if len(source) > _EXCERPT_WIDTH and min(end, start + 40) > _EXCERPT_WIDTH:
        cut = start - 40
        source, start, end = "..." + source[cut + 3 :], start - cut, end - cut
    if len(source) > _EXCERPT_WIDTH:
        source = source[: _EXCERPT_WIDTH - 3] + "..."
    return source, cells(source[:start].ljust(start)), max(1, cells(source[start:end]))


def cells(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 2 if east_asian_width(each) in "WF" else 1 for each in text)
