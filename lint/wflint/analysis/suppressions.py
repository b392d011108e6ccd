"""`# wflint: ignore[...]` comments, and the text that each covers."""

import re
from typing import NamedTuple

from wflint.source.file import SourceFile, Span
from wflint.source.nodes import Document, Mapping, Sequence, walk

_COMMENT = re.compile(r"(?<!\S)#[ \t]*wflint:[ \t]*(?:(ignore(?:-file)?)[ \t]*\[([^\]\r\n]*)\])?[^\r\n]*")


class Selector(NamedTuple):
    """A rule id or an area, as written in a comment."""

    name: str
    span: Span


class Suppression:
    """A comment that could not be read has no selectors. The engine fills in `unknown` and `stale`."""

    def __init__(self, span: Span, selectors: list[Selector], covers: Span) -> None:
        self.span = span
        self.selectors = selectors
        self.covers = covers
        self.unknown: dict[Selector, str | None] = {}  # with the id that was probably meant
        self.stale: list[Selector] = []


def find_suppressions(document: Document) -> list[Suppression]:
    file = document.file
    if "wflint:" not in file.text:
        return []
    coverage = Coverage(document)
    found = []
    for match in _COMMENT.finditer(file.text):
        span = Span(file, *match.span())
        names = re.compile(r"[^\s,]+").finditer(file.text, *match.span(2)) if match[1] else ()
        selectors = [Selector(name[0], Span(file, *name.span())) for name in names]
        covers = Span(file, 0, len(file.text)) if match[1] == "ignore-file" else coverage.of(span)
        found.append(Suppression(span, selectors, covers))
    return found


class Coverage:
    """A comment covers its line, or the next if it stands alone, with any key or list item that starts there."""

    def __init__(self, document: Document) -> None:
        self.file = document.file
        self._ends: dict[int, int] = {}
        for _, _, node in walk(document.root) if document.root else ():
            parts = [entry.span for entry in node.entries.values()] if isinstance(node, Mapping) else []
            for span in [item.span for item in node.items] if isinstance(node, Sequence) else parts:
                self._ends[span.line] = max(span.end, self._ends.get(span.line, 0))

    def of(self, comment: Span) -> Span:
        file, line = self.file, comment.line
        while line < len(file.line_starts) and _is_blank_or_comment(file, line):
            line += 1
        last = file.position(self._ends[line])[0] if line in self._ends else line
        while last < len(file.line_starts) and file.line_span(last).text.endswith("\\"):
            last += 1
        return Span(file, file.line_span(comment.line).start, file.line_span(last).end)


def _is_blank_or_comment(file: SourceFile, line: int) -> bool:
    return file.line_span(line).text.lstrip()[:1] in ("", "#")
