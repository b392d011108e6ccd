"""A file's text, and places in it."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wflint import disk
from wflint.source.severity import Severity
from wflint.wording import code

MAX_BYTES = disk.MAX_BYTES
LINE_BREAK = re.compile(r"\r\n|\r|\n")
_LINE_FEED = re.compile("\n")  # found ten times as fast

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class SourceFile:
    """Decoded text with its line ends as they were. Offsets count characters after the byte-order mark."""

    def __init__(self, path: Path, text: str, encoding: str = "utf-8", mark: bytes = b"") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.mark = mark
        self.undecodable_at: int | None = None
        self.read_error: str | None = None
        self.is_too_large = False

    @classmethod
    def decode(cls, path: Path, data: bytes) -> "SourceFile":
        if len(data) > MAX_BYTES:
            file = cls(path, "")
            file.is_too_large = True
            return file
        mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", _unmarked_encoding(data)))
        body = data[len(mark) :]
        try:
            return cls(path, body.decode(encoding), encoding, mark)
        except UnicodeDecodeError as error:
            file = cls(path, body.decode(encoding, "replace"), encoding, mark)
            file.undecodable_at = len(body[: error.start].decode(encoding, "replace"))
            return file

    @classmethod
    def read(cls, path: Path) -> "SourceFile":
        """Never raises: a file that cannot be read is empty and has a `read_error`."""
        try:
            return cls.decode(path, disk.read(path))
        except OSError as error:
            file = cls(path, "")
            file.read_error = error.strerror or str(error)
            return file

    def encode(self, text: str) -> bytes:
        """`text` as this file was stored."""
        return self.mark + text.encode(self.encoding)

    def with_text(self, text: str) -> "SourceFile":
        """Another version of this file, to be stored in the same encoding."""
        return SourceFile(self.path, text, self.encoding, self.mark)

    @property
    def size(self) -> int:
        """In bytes, as stored."""
        return len(self.mark) + len(self.text.encode(self.encoding, "replace"))

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, (LINE_BREAK if "\r" in self.text else _LINE_FEED).finditer(self.text))]

    @cached_property
    def newline(self) -> str:
        match = LINE_BREAK.search(self.text)
        return match[0] if match else "\n"

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def offset_of(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + column - 1

    def line_span(self, line: int) -> "Span":
        """A line without its line break."""
        start = self.line_starts[line - 1]
        end = self.line_starts[line] if line < len(self.line_starts) else len(self.text)
        return Span(self, start, start + len(self.text[start:end].rstrip("\r\n")))


def _unmarked_encoding(data: bytes) -> str:
    """As YAML prescribes: the first character is ASCII, so its zero byte gives UTF-16 away."""
    if len(data) >= 2 and (data[0] == 0) != (data[1] == 0):
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


class Span(NamedTuple):
    file: SourceFile
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.file.position(self.start)[0]

    def label(self, message: str) -> "Label":
        return Label(self, message)

    def to(self, other: "Span") -> "Span":
        return Span(self.file, self.start, other.end)

    def contains(self, other: "Span") -> bool:
        return self.file is other.file and self.start <= other.start and other.end <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.file is other.file and self.start < other.end and other.start < self.end


class Label(NamedTuple):
    span: Span
    message: str


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    """Edits that are applied together or not at all. A safe fix cannot change what a working workflow does."""

    title: str
    edits: tuple[Edit, ...]
    is_safe: bool

    @staticmethod
    def safe(title: str, *edits: Edit | None) -> "Fix | None":
        return _fix(title, edits, True)

    @staticmethod
    def unsafe(title: str, *edits: Edit | None) -> "Fix | None":
        return _fix(title, edits, False)

    @staticmethod
    def writing(new: str | None, write: Callable[[str], Edit | None]) -> "Fix | None":
        """The unsafe fix that puts in a corrected text through `write`, such as `text.replace`, if there is one."""
        return Fix.unsafe(f"write {code(new)}", write(new)) if new else None


def _fix(title: str, edits: tuple[Edit | None, ...], is_safe: bool) -> Fix | None:
    made = tuple(edit for edit in edits if edit is not None)
    return Fix(title, made, is_safe) if made and len(made) == len(edits) else None


class Problem(NamedTuple):
    """Something wrong that shows in the text alone. The rule for its `kind` reports it, through `Finding.of`."""

    kind: str
    span: Span
    message: str
    help: str
    related: tuple[Label, ...] = ()
    replacement: str | None = None  # for the text of `span`, where one correction is likely
    severity: Severity | None = None  # where it is not the one that the rule usually gives
    fix: Fix | None = None  # where a replacement will not do
    places: int = 1  # that have this same mistake
