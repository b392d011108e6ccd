"""The keys and items of YAML text, told from its indentation alone, so that it need not parse."""

import re
from typing import NamedTuple

from wflint.source.nodes import KeyPath

_LINE = re.compile(r"(?<![^\r\n])( *+)[ \t]*+([^\s][^\r\n]*)")
_DASH = re.compile(r"-(?:[ \t]+|$)")
_PROPERTIES = re.compile(r"(?:[&!]\S*(?:[ \t]+|$))*")
_KEY = re.compile(
    r"""(?:"([^"]*)"|'([^']*)'|([^\s#\[{"'|>](?>(?:[^\s:]|:(?=\S)|[ \t]++(?![#:]))*)))[ \t]*:(?:[ \t]+|$)"""
)


class Written(NamedTuple):
    """A key with the value on its line, or a value on its own. It takes in the lines that carry that value on.

    `path` leads to the value, which starts at `value` and is absent if that is `end`.
    One that is not `is_aligned` stands between two levels of indentation, or among items without a dash.
    """

    path: KeyPath
    start: int
    value: int
    end: int
    has_key: bool
    is_aligned: bool


def read_layout(text: str) -> list[Written]:
    found: list[Written] = []
    levels: list[tuple[int, str | int]] = []  # each open key or item, with its column
    carried: int | None = None  # a line indented by more than this carries the last value on
    for line in _LINE.finditer(text):
        column, rest, end = len(line[1]), line[2], line.end()
        opener = text[found[-1].value] if carried is not None else ""
        if carried is not None and (column > carried or (opener in "[{" and rest[0] in "]}")):
            found[-1] = found[-1]._replace(end=end)
        elif rest[0] != "#" and not (column == 0 and rest.startswith(("---", "%"))):
            carried = _read_line(text, line.start(2), end, column, levels, found)
    return found


def _read_line(
    text: str, at: int, end: int, column: int, levels: list[tuple[int, str | int]], found: list[Written]
) -> int | None:
    """Add what the line holds. If that is a value, gives the indentation past which later lines belong to it."""
    while dash := _DASH.match(text, at, end):
        while levels and levels[-1][0] > column:
            levels.pop()
        last = levels[-1][1] if levels and levels[-1][0] == column else None
        levels[len(levels) - isinstance(last, int) :] = [(column, last + 1 if isinstance(last, int) else 0)]
        at, column = dash.end(), column + len(dash[0])
    start = _past_properties(text, at, end)
    if start == end:
        return None
    kept = [level for level in levels if level[0] < column]
    sibling = levels[len(kept)][0] if len(kept) < len(levels) else column
    lacks_dash = len(kept) < len(levels) and isinstance(levels[len(kept)][1], int)
    is_aligned, is_first = sibling == column and not lacks_dash, len(kept) == len(levels)
    key = _KEY.match(text, start, end)
    if key:
        kept.append((column, key[key.lastindex or 0]))
    value = _past_properties(text, key.end(), end) if key else at
    found.append(Written(tuple(part for _, part in kept), start, value, end, bool(key), is_aligned))
    if is_aligned and key:
        levels[:] = kept
    if value == end:
        return None
    if key or not is_first:
        return sibling
    # A word on its own may be a key that lacks its colon, and then the next line is no part of it.
    is_word = re.fullmatch(r"[\w-]+\s*", text[value:end])
    return column if is_word or not kept else kept[-1][0]


def _past_properties(text: str, at: int, end: int) -> int:
    """Past an anchor or a tag; `end` where only a comment follows."""
    match = _PROPERTIES.match(text, at, end)
    at = match.end() if match else at
    return end if text.startswith("#", at, end) else at
