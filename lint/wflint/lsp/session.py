"""One connection to an editor: what to lint after each change, and the findings that go back."""

import asyncio
import gc
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from wflint.engine.checking import describe
from wflint.engine.diagnostic import Diagnostic
from wflint.lsp.places import Places
from wflint.lsp.workbench import Workbench
from wflint.source.file import Problem
from wflint.version import __version__

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_PAUSE = 0.003  # long enough to take the keystrokes and requests that piled up during a run
_REST = 0.5  # without an edit, after which the disk is looked at again
# New objects that set off a collection: in a rest, and between two edits of one who never rests.
_SOME_GARBAGE, _MUCH_GARBAGE = 50_000, 150_000
_ROUNDS_OF_NEW_OBJECTS = 3  # between two full collections


class Session(LanguageServer):
    """Files are linted one at a time, the edited ones first, so a request never waits for more than one."""

    def __init__(self) -> None:
        # Whole texts: pygls applies partial changes by Python's idea of a line, which differs from the protocol's.
        super().__init__("wflint", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.bench = Workbench()
        self.places = Places(self, self.bench)
        self._versions: dict[Path, int] = {}
        self._pending: dict[Path, bool] = {}  # each with whether it was edited itself
        self._timer: asyncio.TimerHandle | None = None
        self._review: asyncio.TimerHandle | None = None
        self._rest = _REST
        self._said: set[str] = set()

    def changed(self, uri: str, text: str | None, version: int = 0) -> None:
        """None closes the file."""
        path = self.places.path(uri)
        self.bench.set_text(path, text)
        self._versions[path] = version
        self.schedule(path)

    def schedule(self, path: Path, is_edited: bool = True) -> None:
        self._pending[path] = is_edited or self._pending.get(path, False)
        self._wake()

    def _wake(self) -> None:
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_PAUSE, self._work)

    def _work(self) -> None:
        self._timer = None
        if not self._pending:
            return
        self.catch_up(max(self._pending, key=self._pending.__getitem__))
        if self._pending:
            self._wake()
        new, rounds, _ = gc.get_count()
        if new > _MUCH_GARBAGE:  # most of what is old is the parsed repository, which would be gone through in vain
            gc.collect(0 if rounds < _ROUNDS_OF_NEW_OBJECTS else 2)

    def drop_work(self) -> None:
        """Drop the work that is waiting, as nobody will read its findings."""
        self._pending.clear()
        if self._review:
            self._review.cancel()

    def review_later(self, postpone: bool = False) -> None:
        if self._review and postpone:
            self._review.cancel()
        if self._review is None or postpone:
            self._review = asyncio.get_running_loop().call_later(self._rest, self._at_rest)

    def _at_rest(self) -> None:
        self._review, started = None, time.monotonic()
        self.review_disk()
        # A build changes files all the time, and a large tree takes long to list.
        self._rest = max(_REST, 10 * (time.monotonic() - started))
        new, rounds, _ = gc.get_count()
        if new > _SOME_GARBAGE or rounds:
            gc.collect()

    def review_disk(self) -> None:
        """Lint the open files again if anything that they rest on has changed."""
        for path in self.bench.open_files if self.bench.notice_changes() else ():
            self.schedule(path, is_edited=False)

    def catch_up(self, path: Path) -> None:
        """Lint a file now, if it is waiting for that."""
        if path not in self._pending:
            return
        is_edited = self._pending.pop(path)
        if is_edited:
            self.review_later(postpone=True)
        try:
            with self.bench.noting_reads():
                for other in sorted(self.bench.lint(path), key=lambda other: other != path):
                    self._publish(other)
                for other in self.bench.affected_by(path) if is_edited else ():
                    self.schedule(other, is_edited=False)
        except Exception as error:
            self.bench.complaints.append(f"internal error: {describe(error)}")
        while self.bench.complaints:
            if (complaint := self.bench.complaints.pop()) not in self._said:
                self._said.add(complaint)
                self.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"wflint: {complaint}"))

    def _publish(self, path: Path) -> None:
        if self._pending.get(path):
            return  # its findings are about an older text, and new ones are on their way
        found = [self.diagnostic(each) for each in self.bench.findings(path)]
        found += map(self._about_config, self.bench.problems.get(path, ()))
        version = self._versions.get(path) if path in self.bench.open_files else None
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.places.uri(path), found, version))

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        places = self.places
        return types.Diagnostic(
            range=places.range(places.span(found.location)),
            message=f"{found.message}\nhelp: {found.help}",
            severity=_SEVERITIES[found.severity],
            code=found.rule,
            source="wflint",
            related_information=[
                types.DiagnosticRelatedInformation(places.location(places.span(place)), place.message)
                for place in found.evidence
                if not place.is_foreign
            ],
        )

    def _about_config(self, problem: Problem) -> types.Diagnostic:
        related = (label for label in problem.related if label.span.file.path.is_absolute())
        return types.Diagnostic(
            range=self.places.range(problem.span),
            message="\nhelp: ".join(filter(None, [problem.message, problem.help])),
            severity=types.DiagnosticSeverity.Error,
            source="wflint",
            related_information=[
                types.DiagnosticRelatedInformation(self.places.location(span), message) for span, message in related
            ],
        )

    def findings_in(self, path: Path, start: int, end: int) -> list[Diagnostic]:
        self.catch_up(path)
        spans = ((each, self.places.span(each.location)) for each in self.bench.findings(path))
        return [each for each, span in spans if span.start <= end and start <= span.end]
