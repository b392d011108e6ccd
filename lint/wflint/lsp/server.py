"""The Language Server Protocol, on pygls."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from wflint.engine import manual, registry
from wflint.engine.checking import describe
from wflint.engine.diagnostic import Diagnostic, Location
from wflint.engine.targets import absolute
from wflint.lsp.actions import suppress_here, suppress_in_file
from wflint.lsp.workbench import Workbench
from wflint.source.edits import Edit
from wflint.source.file import SourceFile, Span
from wflint.version import __version__

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_PAUSE = 0.005  # long enough to take the keystrokes that piled up during a run as one change


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts: pygls applies partial changes by Python's idea of a line, which differs from the protocol's.
        super().__init__("wflint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.bench = Workbench()
        self._uris: dict[Path, str] = {}
        self._pending: dict[Path, None] = {}
        self._said: set[str] = set()

    def path(self, uri: str) -> Path:
        path = absolute(to_fs_path(uri) or uri.replace("/", "_"))
        self._uris[path] = uri  # as the editor spells it
        return path

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def changed(self, uri: str, text: str | None) -> None:
        path = self.path(uri)
        self.bench.set_text(path, text)
        self.schedule(path)

    def schedule(self, path: Path) -> None:
        if not self._pending:
            asyncio.get_running_loop().call_later(_PAUSE, self.flush)
        self._pending[path] = None

    def flush(self) -> None:
        """The edited files first, then those around them."""
        edited, self._pending = list(self._pending), {}
        try:
            for path in edited:
                self._lint(path)
            for path in dict.fromkeys(other for each in edited for other in self.bench.affected_by(each)):
                if path not in edited:
                    self._lint(path)
        except Exception as error:
            self.bench.complaints.append(f"internal error: {describe(error)}")
        while self.bench.complaints:
            if (complaint := self.bench.complaints.pop()) not in self._said:
                self._said.add(complaint)
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"wflint: {complaint}"))

    def _lint(self, edited: Path) -> None:
        for path in sorted(self.bench.lint(edited), key=lambda path: path != edited):
            found = [self.diagnostic(each) for each in self.bench.findings(path)]
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.uri(path), found))

    def _file(self, path: Path) -> SourceFile:
        return self.bench.open_files.get(path) or self.bench.repository(path).source(path)

    def span(self, place: Location) -> Span:
        file = self._file(absolute(place.path))
        lines = len(file.line_starts)
        start = file.offset_of(min(place.line, lines), place.column)
        return Span(file, start, file.offset_of(min(place.end_line, lines), place.end_column))

    def range(self, span: Span) -> types.Range:
        def position(offset: int) -> types.Position:
            line, column = span.file.position(offset)
            before = span.file.text[offset - column + 1 : offset]
            return types.Position(line - 1, self.workspace.position_codec.client_num_units(before))

        return types.Range(position(span.start), position(span.end))

    def offset(self, path: Path, position: types.Position) -> int:
        file = self._file(path)
        if position.line >= len(file.line_starts):
            return len(file.text)
        line, units = file.line_span(position.line + 1), 0
        for offset in range(line.start, line.end):
            if units >= position.character:
                return offset
            units += self.workspace.position_codec.client_num_units(file.text[offset])
        return line.end

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.file.path), self.range(span))

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.range(self.span(found.location)),
            message=f"{found.message}\nhelp: {found.help}",
            severity=_SEVERITIES[found.severity],
            code=found.rule,
            source="wflint",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(self.span(place)), place.message)
                for place in found.evidence
                if not place.is_foreign
            ],
        )

    def findings_in(self, uri: str, wanted: types.Range) -> list[Diagnostic]:
        self.flush()
        path = self.path(uri)
        start, end = self.offset(path, wanted.start), self.offset(path, wanted.end)
        spans = ((each, self.span(each.location)) for each in self.bench.findings(path))
        return [each for each, span in spans if span.start <= end and start <= span.end]

    def actions(self, found: Diagnostic) -> Iterator[types.CodeAction]:
        def action(title: str, edits: list[Edit], is_preferred: bool = False) -> types.CodeAction:
            changes: dict[str, list[types.TextEdit]] = {}
            for span, text in edits:
                changes.setdefault(self.uri(span.file.path), []).append(types.TextEdit(self.range(span), text))
            edit = types.WorkspaceEdit(changes=changes)
            kind = types.CodeActionKind.QuickFix
            return types.CodeAction(title, kind, [self.diagnostic(found)], is_preferred=is_preferred, edit=edit)

        if fix := found.fix:
            title = fix.title[:1].upper() + fix.title[1:] + ("" if fix.is_safe else " (may change behaviour)")
            yield action(title, [Edit(self.span(place), text) for place, text in fix.edits], is_preferred=True)
        span = self.span(found.location)
        document = self.bench.repository(span.file.path).definition(span.file.path).document
        yield action(f"Suppress {found.rule} here", [suppress_here(document, found.rule, span.start)])
        yield action(f"Suppress {found.rule} in this file", [suppress_in_file(document, found.rule)])


def create_server() -> Server:
    server = Server()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        server.bench.forget_disk()
        server.changed(params.text_document.uri, params.text_document.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        server.changed(uri, server.workspace.get_text_document(uri).source)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.changed(params.text_document.uri, None)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.bench.forget_disk()
        server.schedule(server.path(params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        return [
            action
            for found in server.findings_in(params.text_document.uri, params.range)
            for action in server.actions(found)
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        found = server.findings_in(params.text_document.uri, types.Range(params.position, params.position))
        pages = [manual.full_page(registry.all_rules()[id], "###") for id in dict.fromkeys(each.rule for each in found)]
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n---\n\n".join(pages))) if pages else None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> types.Location | None:
        path = server.path(params.text_document.uri)
        span = server.bench.definition_at(path, server.offset(path, params.position))
        return server.location(span) if span else None

    return server
