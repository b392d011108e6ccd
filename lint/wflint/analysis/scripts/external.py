"""What ShellCheck and pyflakes share: each distinct script is checked once, and its answer is kept."""

import json
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wflint.analysis.facts import Facts
from wflint.analysis.user_cache import UserCache
from wflint.model.workflow import Step


class Comment(NamedTuple):
    """`start` and `end` are offsets into the script, as are those of `replacements`."""

    start: int
    end: int
    code: str
    level: str
    message: str
    replacements: Sequence[tuple[int, int, str]] = ()


Checker = Callable[[list[str]], list[list[Comment]]]


def with_fillers(step: Step) -> str:
    """The script with a word of the same length for each `${{ }}`."""
    assert step.run is not None
    pieces, at = [], 0
    for start, end in step.placeholders:
        pieces += [step.run.text[at:start], "_" * (end - start)]
        at = end
    return re.sub("[\0\ud800-\udfff]", "_", "".join([*pieces, step.run.text[at:]]))


def checked(facts: Facts, name: str, setup: str, scripts: dict[Step, str], check: Checker) -> dict[Step, list[Comment]]:
    """`setup` is all that the answers depend on besides a script's text."""
    cache = UserCache(name, facts.settings.uses_cache)
    answers: dict[str, list[Comment]] = {}
    pending = []
    for text in dict.fromkeys(scripts.values()):
        if (stored := cache.read(f"{setup}\n{text}")) is None:
            pending.append(text)
        else:
            answers[text] = [Comment(*fields) for fields in json.loads(stored)]
    for text, comments in zip(pending, check(pending) if pending else [], strict=True):
        answers[text] = comments
        cache.write(f"{setup}\n{text}", json.dumps(comments).encode())
    return {step: answers[text] for step, text in scripts.items()}


def offset_finder(text: str) -> Callable[[int, int], int]:
    """From a line and a column, both counted from 1."""
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    return lambda line, column: min(len(text), starts[max(0, min(line, len(starts)) - 1)] + max(0, column - 1))
