"""The names of the events under `on`, and the patterns written in their filters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wflint.catalog import github
from wflint.model.text import Text
from wflint.model.workflow import Workflow
from wflint.project.filter_patterns import Pattern, parse_pattern
from wflint.project.project import Project
from wflint.source.file import Fix, Problem
from wflint.source.nodes import Scalar, entries, items
from wflint.source.severity import Severity
from wflint.wording import code, did_you_mean, nearest

_PLAINLY_RIGHT = r"(?a)!?(?!refs/)(?>(?:\.?[\w*-]++(?>(?:\.[\w*-]++)*)(?:/(?!\Z)|\Z))+)"
_START = r"(?:^|(?<=^!))"
_NO_ALTERNATIVES = "list each alternative as a pattern of its own"
_BOT_BRANCH = r"!?(?:dependabot|renovate|pre-commit-ci|release-please)[/*-]"
_REFS = ("branches", "tags")
_ALL = (*_REFS, "paths")
_MAX_COMPARED = 200  # patterns of one filter, which are compared in pairs


class _Slip(NamedTuple):
    """A way to write a pattern that matches nothing. It has either `help`, or `new` text for the match."""

    filters: tuple[str, ...]
    expression: str
    reason: str
    help: str = "remove the pattern, or write `**` for everything"
    new: str | None = None


_SLIPS = (
    _Slip(_ALL, r"\n(?=.)|,\s", "it is one pattern, not several", "write a list, with one pattern an entry"),
    _Slip(_ALL, rf"{_START}\s+|(?<!\s)\s+\Z", "the white space at its edge is part of it", new=""),
    _Slip(_ALL, r"\{[^{},]*,[^{}]*\}|\([^()|]*\|[^()]*\)", "filters have no alternatives", _NO_ALTERNATIVES),
    _Slip(_REFS, rf"{_START}/(?:.*/)?\Z", "no name ends with `/`"),
    _Slip(_ALL, r"/\Z", "no name ends with `/`", new="/**"),
    _Slip(
        ("paths",),
        rf"{_START}(?:\./|/|\.\Z)",
        "paths are matched from the repository's root, without `./` or `/`",
        new="",
    ),
    _Slip(
        ("paths",), r"(?<![^/!])\.\.?(?![^/])", "paths are not resolved", "write the path from the repository's root"
    ),
    _Slip(
        _REFS, rf"{_START}(?:refs/(?:heads|tags)/|/)", "it is compared with the short name of a branch or tag", new=""
    ),
    _Slip(
        _REFS,
        rf"{_START}\^|\$\Z|\\[dw.]",
        "a filter is no regular expression",
        "use `*`, `**` and ranges such as `[0-9]+`",
    ),
)


def check_events(project: Project, workflow: Workflow) -> Iterator[Problem]:
    # `workflow.triggers` has a misspelt event under the name that was meant.
    on = workflow.document.root and workflow.document.root.get("on")
    keys = [entry.key for entry in entries(on)] or items(on) or [on]
    written = {key.text: Text(key) for key in keys if isinstance(key, Scalar) and key.text}
    events = github.events()["events"]
    for name, text in written.items():
        if name in events or text.expressions or project.settings.accepts(name):
            continue
        guess = None
        if any(name in event["filters"] for event in events.values()) or name in ("types", "inputs", "cron"):
            help = "it is a setting of an event: indent it under that event"
        elif "," in name:
            help = "put several events in brackets, as in `on: [push, pull_request]`"
        else:
            guess = nearest(name, events.keys() - written.keys())
            help = did_you_mean(guess, f"check the name; {project.settings.accept_hint(name)}")
        message, span = f"{code(name)} is no event, so GitHub refuses the workflow", text.scalar.span_of(0, len(name))
        yield Problem("unknown-event", span, message, help, fix=Fix.writing(guess, text.replace))


def check_patterns(project: Project, workflow: Workflow) -> Iterator[Problem]:
    for trigger in workflow.triggers.values():
        for name in github.filters(trigger.name):
            if name in _ALL:
                yield from _undone(name, trigger.filter(name))
            for text in trigger.filter(name):
                if trigger.name.startswith("pull_request") and name.startswith("branches"):
                    yield from _of_head_branch(name, text)
                if not text.expressions and not re.fullmatch(_PLAINLY_RIGHT, text.text):
                    yield from _pattern_problems(name, text, parse_pattern(text.text))


def _of_head_branch(name: str, text: Text) -> Iterator[Problem]:
    """Bots open pull requests from their branches, and nobody opens one into them."""
    is_excluded = name.endswith("-ignore") or text.text.startswith("!")
    if is_excluded and re.match(_BOT_BRANCH, text.text):
        message = f"{code(text.text)} leaves no pull request out: `{name}` is held against the branch that it goes into"
        yield Problem("unmatchable-pattern", text.span, message, "test `github.head_ref` in the `if` of each job")


def _undone(name: str, texts: list[Text]) -> Iterator[Problem]:
    """The patterns of which a later one of the opposite sign takes back every match."""
    if not any(text.text.startswith("!") for text in texts[1:]):
        return
    for at, text in enumerate(texts[:_MAX_COMPARED]):
        pattern = parse_pattern(text.text)
        if re.search(r"[?+\[\\]", text.text) or (pattern.is_negated and at == 0):
            continue
        # What matches these stand-ins for the wildcards matches anything in their place.
        samples = [re.sub(r"\*\*", deep, text.text.lstrip("!")).replace("*", "\0") for deep in ("\0", "\0/\0/\0")]
        samples.append(text.text.lstrip("!").replace("**/", "").replace("*", "\0"))
        for later in texts[at + 1 : _MAX_COMPARED]:
            other = parse_pattern(later.text)
            if other.is_negated != pattern.is_negated and not other.faults and all(map(other.matches, samples)):
                verb = "leaves nothing out" if pattern.is_negated else "lets nothing through"
                message = f"{code(text.text)} in `{name}` {verb}: {code(later.text)} takes all of it back"
                help = "put the wider pattern first, as the last match wins"
                yield Problem("unmatchable-pattern", text.span, message, help, (later.span.label("comes later"),))
                break


def _pattern_problems(name: str, text: Text, pattern: Pattern) -> Iterator[Problem]:
    within = f"in the pattern {code(text.text)}"
    for match in re.finditer(r"(?<!\\)\[([A-Za-z0-9])\]", text.text):
        span, message = text.scalar.span_of(*match.span()), f"{within}, `{match[0]}` matches just `{match[1]}`"
        help = f"write `{match[1]}`, or `\\[{match[1]}\\]` to match the brackets"
        yield Problem("invalid-pattern", span, message, help, severity=Severity.NOTE)
    if pattern.faults:
        fault = pattern.faults[0]
        message = f"{within}, {fault.reason}, so GitHub refuses the workflow"
        yield Problem("invalid-pattern", text.span_of(fault), message, fault.help)
    elif found := _why_unmatchable(name.removesuffix("-ignore"), pattern):
        reason, help, mended = found
        edit = text.replace_part(0, len(text.text), mended) if mended and text.scalar.style not in ("|", ">") else None
        span = text.span if text.text.strip() and "\n" not in text.text else text.scalar.span
        message = f"{code(text.text)} in `{name}` matches nothing: {reason}"
        yield Problem("unmatchable-pattern", span, message, help, fix=Fix.unsafe(help, edit))


def _why_unmatchable(kind: str, pattern: Pattern) -> tuple[str, str, str | None] | None:
    """The reason, the help, and the whole pattern put right if that is plain."""
    text, start = pattern.text, int(pattern.is_negated)
    for slip in _SLIPS:
        if kind in slip.filters and (match := re.compile(slip.expression).search(text, start)):
            mended = "" if slip.new is None else text[: match.start()] + slip.new + text[match.end() :]
            return (
                (slip.reason, f"write {code(mended)}", mended)
                if mended[start:].strip()
                else (slip.reason, slip.help, None)
            )
    for character, _, end in pattern.characters() if kind in _REFS else ():
        if character in " ~^:?*[\\" or not character.isprintable() or (character == "." and end == len(text)):
            place = "end with `.`" if character == "." else f"hold {character!r}"
            return f"no branch or tag can {place}", "correct the name", None
    return None
