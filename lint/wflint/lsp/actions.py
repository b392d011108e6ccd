"""Quick fixes, and the edits that suppress a finding from the editor."""

from collections.abc import Iterator

from lsprotocol import types

from wflint.engine.diagnostic import Diagnostic
from wflint.lsp.session import Session
from wflint.source.edits import Edit
from wflint.source.file import Span
from wflint.source.nodes import Document


def suppress_here(document: Document, rule_id: str, offset: int) -> Edit:
    """A comment above the key that holds the finding. Inside a value it could change that value."""
    file = document.file
    entries = document.entries_at(offset)
    line = file.line_span(file.position(entries[-1].key.start if entries else offset)[0])
    indent = line.text[: len(line.text) - len(line.text.lstrip(" "))]
    return Edit(Span(file, line.start, line.start), f"{indent}# wflint: ignore[{rule_id}]{file.newline}")


def suppress_in_file(document: Document, rule_id: str) -> Edit:
    return Edit(Span(document.file, 0, 0), f"# wflint: ignore-file[{rule_id}]{document.file.newline}")


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    path, start = session.places.cursor(params.text_document, params.range.start)
    found = session.findings_in(path, start, session.places.offset(path, params.range.end))
    return [action for each in found for action in _actions(session, each)]


def _actions(session: Session, found: Diagnostic) -> Iterator[types.CodeAction]:
    places = session.places

    def action(title: str, edits: list[Edit], is_preferred: bool = False) -> types.CodeAction:
        kind, about = types.CodeActionKind.QuickFix, [session.diagnostic(found)]
        return types.CodeAction(title, kind, about, is_preferred=is_preferred, edit=places.edit(edits))

    if fix := found.fix:
        title = fix.title[:1].upper() + fix.title[1:] + ("" if fix.is_safe else " (may change behaviour)")
        yield action(title, [Edit(places.span(place), text) for place, text in fix.edits], is_preferred=True)
    span = places.span(found.location)
    if not session.bench.is_definition(span.file.path):
        return
    document = session.bench.repository(span.file.path).definition(span.file.path).document
    yield action(f"Suppress {found.rule} here", [suppress_here(document, found.rule, span.start)])
    yield action(f"Suppress {found.rule} in this file", [suppress_in_file(document, found.rule)])
