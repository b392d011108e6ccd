"""Map offsets in a scalar's decoded text back to the source, through quotes, escapes, folding and indentation."""

import re
from bisect import bisect_right

from wflint.source.file import LINE_BREAK

_FOLD = r"(?P<fold>(?:(?<![ \t])[ \t]+|(?<=\\[ \t])[ \t]+)?(?:\r\n|\r|\n)[ \t\r\n]*)"
_ESCAPE = r"(?P<joined>\\(?:\r\n|\r|\n)[ \t\r\n]*)|\\(?:u[dD][89abAB]..\\u[dD][c-fC-F]..|x..|u....|U........|.)"
_REWRITTEN = {"": _FOLD, "'": _FOLD + "|''", '"': f"{_ESCAPE}|{_FOLD}"}
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")


class OffsetMap:
    """Runs of decoded text, each with the source it came from. A run of unequal lengths is one escape or fold."""

    __slots__ = ("_starts", "_runs", "_length", "_empty_at")

    def __init__(self, source: str, start: int, end: int, style: str, decoded: str) -> None:
        self._starts: list[int] = []
        self._runs: list[tuple[int, int, bool]] = []
        self._length = 0
        self._empty_at = start + (style in ("'", '"'))
        if style in ("|", ">"):
            self._map_block(source, start, end, decoded)
        else:
            self._map_flow(source, start + bool(style), end - bool(style), style)

    def start_of(self, offset: int) -> int:
        if offset >= self._length:
            return self.end_of(self._length)
        index = bisect_right(self._starts, offset) - 1
        start, _, verbatim = self._runs[index]
        return start + offset - self._starts[index] if verbatim else start

    def end_of(self, offset: int) -> int:
        if not self._runs:
            return self._empty_at
        if offset <= 0:
            return self._runs[0][0]
        index = bisect_right(self._starts, offset - 1) - 1
        start, end, verbatim = self._runs[index]
        return min(end, start + offset - self._starts[index]) if verbatim else end

    def _add(self, start: int, end: int, length: int) -> None:
        if length > 0:
            self._starts.append(self._length)
            self._runs.append((start, end, end - start == length))
            self._length += length

    def _map_flow(self, source: str, at: int, end: int, style: str) -> None:
        for match in re.compile(_REWRITTEN[style]).finditer(source, at, end):
            self._add(at, match.start(), match.start() - at)
            breaks = len(LINE_BREAK.findall(match[0]))
            self._add(match.start(), match.end(), breaks - 1 if match.lastgroup == "joined" else max(1, breaks - 1))
            at = match.end()
        self._add(at, end, end - at)

    def _map_block(self, source: str, start: int, end: int, decoded: str) -> None:
        # The node ends at its last visible character, but trailing blanks and line breaks belong to the text.
        lines = _LINE.finditer(source, start)
        header = next(lines)
        indent = _indentation(source[header.end() : end]) - _indentation(decoded)
        for line in lines:
            if self._length >= len(decoded):
                break
            self._add(line.start() + indent, line.end(1), len(line[1]) - indent)
            if decoded[self._length : self._length + 1] in ("\n", " "):
                self._add(line.start(2), line.end(2), 1)


def _indentation(text: str) -> int:
    """Of the first line that is not blank."""
    first = len(text) - len(text.lstrip(" \r\n"))
    return first - max(text.rfind("\n", 0, first), text.rfind("\r", 0, first)) - 1
