"""A rough reading of single lines, for text that the YAML parser has given up on."""

import re
from collections.abc import Iterator

from wflint.source.file import SourceFile, Span

QUOTED = r"""(?s:"(?>(?:[^"\\]++|\\.)*)"|'(?>(?:[^']++|'')*)')"""
_HEAD = rf"""(?P<indent> *+)(?P<dashes>(?>(?:-(?: ++|$))*))(?:(?P<key>[\w./-]++|{QUOTED}) *+:(?:[ \t]++|$))?"""
_MAX_DISTANCE = 500


class Line:
    """`column` is where its key or value starts, after any dashes. `value` has no trailing comment."""

    def __init__(self, file: SourceFile, source: str, number: int) -> None:
        self.file, self.source, self.number = file, source, number
        whole = file.line_span(number)
        self.start = whole.start
        self.text = source[whole.start : whole.end].rstrip()
        head = re.match(_HEAD, self.text)
        assert head is not None
        self.indent, self.column = head.end("indent"), head.end("dashes")
        self.is_item = self.column > self.indent
        self.key: str | None = head["key"]
        rest = self.text[head.end() :]
        uncommented = re.match(rf"{QUOTED}?(?>(?:[^#]++|(?<=\S)#)*)", rest)
        self.value = uncommented[0].rstrip() if uncommented else rest
        self.value_span = Span(file, self.start + head.end(), self.start + head.end() + len(self.value))

    @property
    def span(self) -> Span:
        return Span(self.file, self.start + self.indent, self.start + len(self.text))

    def above(self) -> Iterator["Line"]:
        """The lines with content, nearest first."""
        return self._lines(range(self.number - 1, max(0, self.number - _MAX_DISTANCE), -1))

    def below(self) -> Iterator["Line"]:
        return self._lines(range(self.number + 1, min(len(self.file.line_starts) + 1, self.number + _MAX_DISTANCE)))

    def _lines(self, numbers: range) -> Iterator["Line"]:
        lines = (Line(self.file, self.source, number) for number in numbers)
        return (line for line in lines if line.key or line.value or line.is_item)
