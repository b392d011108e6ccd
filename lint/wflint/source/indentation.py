"""Find the line whose indentation is wrong. The parser trips only over the first line that contradicts it."""

from collections.abc import Callable, Iterator
from itertools import islice, takewhile

from wflint.source.lines import Line

Parses = Callable[[str], bool]

_SHIFTS = (2, -2, 1, -1, 4, -4)
_MAX_SEARCHED = 60_000  # characters, as each guess costs a parse


def misplaced_line(line: Line, parses: Parses) -> tuple[Line, int] | None:
    """The one line, at or above this one, that mends the file when it is moved, and by how many columns."""
    last = [line, *islice(line.below(), 30)][-1]
    text = line.source[: last.span.end]
    if len(text) > _MAX_SEARCHED:
        return None
    # Nearly every file is indented in steps of two.
    for suspect in sorted([line, *islice(_suspects(line), 6)], key=lambda each: each.indent % 2 == 0):
        for shift in sorted(_SHIFTS, key=lambda each: (suspect.indent + each) % 2):
            indentation = " " * (suspect.indent + shift)
            if suspect.indent + shift >= 0 and parses(text[: suspect.start] + indentation + text[suspect.span.start :]):
                return suspect, shift
    return None


def _suspects(line: Line) -> Iterator[Line]:
    """The line above, and those that open the blocks which it is in."""
    least, inner = None, None
    for above in line.above():
        if least is None or above.indent < least:
            if inner is not None:
                yield inner
            yield above
            least, inner = above.indent, None
        elif above.indent == least:
            inner = above


def undashed_line(line: Line) -> Line | None:
    """The first entry of the list that `line` is in, if it lacks its dash."""
    earlier = list(takewhile(lambda above: not _is_parent(above, line), line.above()))
    if not earlier or any(above.is_item and above.indent <= line.column for above in earlier):
        return None
    first = earlier[-1]
    if line.is_item:
        return first if first.indent in (line.indent, line.column) else None
    following = next((below for below in line.below() if below.indent < line.indent), None)
    return first if following and following.is_item and following.column == line.indent and not first.is_item else None


def _is_parent(above: Line, line: Line) -> bool:
    return above.key is not None and not above.value and above.indent < line.indent + line.is_item
