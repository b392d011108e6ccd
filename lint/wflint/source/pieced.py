"""Text that is put together from pieces of other texts, and still knows where each character was written."""

from bisect import bisect_right
from collections.abc import Hashable

from wflint.source.file import SourceFile, Span
from wflint.source.nodes import Scalar


class Pieced(Scalar):
    """Such as the script inside `bash -c '...'`, less its quoting. Build it with `add`. It cannot be edited."""

    __slots__ = ("_starts", "_pieces")

    def __init__(self, anchor: Span) -> None:
        """`anchor` stands for the whole."""
        super().__init__(anchor.file, anchor.start, anchor.end, "", "", "|")
        self._starts: list[int] = []
        self._pieces: list[tuple[Scalar, int, int, bool]] = []

    def add(self, text: str, source: Scalar, start: int, end: int) -> None:
        """Append text that comes from `source.text[start:end]`: character by character if it is as long."""
        if text:
            self._starts.append(len(self.text))
            self._pieces.append((source, start, end, end - start == len(text)))
            self.value = self.text = self.text + text

    def copy(self, source: Scalar, start: int, end: int) -> None:
        self.add(source.text[start:end], source, start, end)

    @property
    def content(self) -> Hashable:
        """Equal for two that were put together alike."""
        pieces = ((each.content if isinstance(each, Pieced) else each, *rest) for each, *rest in self._pieces)
        return self.text, *pieces

    def span_of(self, start: int, end: int) -> Span:
        """A stretch whose pieces lie apart is cut short where they first do."""
        if not self._pieces:
            return self.span
        first = max(0, bisect_right(self._starts, start) - 1)
        last = max(first, bisect_right(self._starts, end - 1) - 1)
        whole = self._part(first, start, end)
        for index in range(first + 1, last + 1):
            part = self._part(index, start, end)
            if self._pieces[index][0] is self._pieces[first][0] and part.file is whole.file and part.end > whole.end:
                whole = whole.to(part)
        return whole

    def _part(self, index: int, start: int, end: int) -> Span:
        source, first, last, is_verbatim = self._pieces[index]
        shift = first - self._starts[index]
        if not is_verbatim:
            return source.span_of(first, last)
        return source.span_of(min(max(first, start + shift), last), max(first, min(last, end + shift)))


def whole_file(file: SourceFile) -> Pieced:
    """A file's text, with the line ends that a checkout on Linux has."""
    plain, found, at = Scalar(file, 0, len(file.text), file.text, file.text, ""), Pieced(file.line_span(1)), 0
    while (end := file.text.find("\r\n", at)) >= 0:
        found.copy(plain, at, end)
        at = end + 1
    found.copy(plain, at, len(file.text))
    return found
