"""Paths and spans as the protocol's URIs and ranges, and back."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from wflint.engine.diagnostic import Location
from wflint.engine.targets import absolute
from wflint.lsp.workbench import Workbench
from wflint.source.file import Edit, Span


class Places:
    """Columns count in the units that the editor chose when it connected: UTF-16, unless it asked for others."""

    def __init__(self, server: LanguageServer, bench: Workbench) -> None:
        self._server = server
        self._bench = bench
        self._uris: dict[Path, str] = {}

    def path(self, uri: str) -> Path:
        path = absolute(to_fs_path(uri) or uri.replace("/", "_"))
        self._uris[path] = uri  # as the editor spells it
        return path

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def _units(self, text: str) -> int:
        return len(text) if text.isascii() else self._server.workspace.position_codec.client_num_units(text)

    def offset(self, path: Path, position: types.Position) -> int:
        file = self._bench.source(path)
        if position.line >= len(file.line_starts):
            return len(file.text)
        line, units = file.line_span(position.line + 1), 0
        for offset in range(line.start, line.end):
            if units >= position.character:
                return offset
            units += self._units(file.text[offset])
        return line.end

    def cursor(self, document: types.TextDocumentIdentifier, position: types.Position) -> tuple[Path, int]:
        path = self.path(document.uri)
        return path, self.offset(path, position)

    def span(self, place: Location) -> Span:
        file = self._bench.source(absolute(place.path))
        lines = len(file.line_starts)
        start = file.offset_of(min(place.line, lines), place.column)
        return Span(file, start, file.offset_of(min(place.end_line, lines), place.end_column))

    def range(self, span: Span) -> types.Range:
        def position(offset: int) -> types.Position:
            line, column = span.file.position(offset)
            return types.Position(line - 1, self._units(span.file.text[offset - column + 1 : offset]))

        return types.Range(position(span.start), position(span.end))

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file.path), self.range(span))

    def edit(self, edits: Iterable[Edit]) -> types.WorkspaceEdit:
        changes: dict[str, list[types.TextEdit]] = {}
        for span, text in edits:
            changes.setdefault(self.uri(span.file.path), []).append(types.TextEdit(self.range(span), text))
        return types.WorkspaceEdit(changes=changes)
