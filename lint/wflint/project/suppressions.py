"""`# wflint: ignore[...]` comments, and the text that each covers."""

import re
from typing import NamedTuple

from wflint.source.edits import Edit
from wflint.source.file import SourceFile, Span
from wflint.source.nodes import Document, Mapping, Scalar, Sequence, walk

_COMMENT = re.compile(r"(?<!\S)#[ \t]*wflint:[ \t]*(?:(ignore(?:-file)?)[ \t]*\[([^\]\r\n]*)\])?[^\r\n]*")
_OTHER_COMMENT = r"#\s*(?:[\w-]+: *ignore|[\w-]+ disable|noqa)\b"


class Selector(NamedTuple):
    """A rule id or an area, as written in a comment."""

    name: str
    span: Span


class Suppression:
    """A comment that could not be read has no selectors. The engine fills in `unknown` and `stale`."""

    def __init__(self, span: Span, selectors: list[Selector], covers: Span, is_in_value: bool, is_quoted: bool) -> None:
        self.span = span
        self.selectors = selectors
        self.covers = covers
        self.is_in_value = is_in_value  # in a script, say, and no comment to YAML
        self.is_quoted = is_quoted  # in a quoted value, where it may be mere text
        self.unknown: dict[Selector, str | None] = {}  # with the id that was probably meant
        self.stale: list[Selector] = []

    @property
    def reason(self) -> str:
        """The text after the brackets, up to another tool's comment. Empty if it has no letter or digit."""
        text = re.split(_OTHER_COMMENT, self.span.text.partition("]")[2])[0]
        return text.strip() if any(map(str.isalnum, text)) else ""

    def without_stale(self) -> Edit:
        """Drop the stale selectors, or the whole comment if none is left."""
        file, first, last = self.span.file, self.selectors[0].span, self.selectors[-1].span
        if kept := [selector.name for selector in self.selectors if selector not in self.stale]:
            return Edit(first.to(last), ", ".join(kept))
        line = file.line_span(self.span.line)
        before = file.text[line.start : self.span.start]
        if before.strip():
            return Edit(Span(file, line.start + len(before.rstrip()), line.end), "")
        is_last = self.span.line == len(file.line_starts)
        return Edit(Span(file, line.start, line.end if is_last else file.line_starts[self.span.line]), "")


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
        style = coverage.style_around(span)
        found.append(Suppression(span, selectors, covers, style != "", style in ("'", '"')))
    return found


class Coverage:
    """A comment covers its line, or the next if it stands alone, with any key or list item that starts there."""

    def __init__(self, document: Document) -> None:
        self.file = document.file
        self._ends: dict[int, int] = {}
        self._values: list[tuple[Span, str]] = []
        for _, _, node in walk(document.root) if document.root else ():
            if isinstance(node, Scalar) and node.style and "#" in node.text:
                self._values.append((node.span, node.style))
            parts = [entry.span for entry in node.entries.values()] if isinstance(node, Mapping) else []
            for span in [item.span for item in node.items] if isinstance(node, Sequence) else parts:
                self._ends[span.line] = max(span.end, self._ends.get(span.line, 0))

    def style_around(self, comment: Span) -> str:
        """The quote or block sign of the value that a comment stands in, or nothing."""
        return next((style for value, style in self._values if value.start < comment.start < value.end), "")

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
