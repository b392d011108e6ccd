"""The requests for definitions, references, renaming and the outline."""

from lsprotocol import types

from wflint.api import Facts
from wflint.engine.redaction import Redactor
from wflint.errors import UsageError
from wflint.lsp.called_files import called_at
from wflint.lsp.names.index import Symbol
from wflint.lsp.names.lookup import symbol_at
from wflint.lsp.names.renaming import check_renamable, rename
from wflint.lsp.outline import Heading, outline
from wflint.lsp.session import Session
from wflint.source.file import Span

_At = types.DefinitionParams | types.ReferenceParams | types.PrepareRenameParams | types.RenameParams
_KINDS = {kind.name.lower(): kind for kind in types.SymbolKind}


def _symbol(session: Session, params: _At) -> tuple[Facts, Symbol] | None:
    path, offset = session.places.cursor(params.text_document, params.position)
    if not session.bench.is_definition(path):
        return None
    facts = session.bench.facts(path)
    symbol = symbol_at(facts, path, offset)
    return (facts, symbol) if symbol else None


def _locations(session: Session, spans: list[Span]) -> list[types.Location] | None:
    """A file that was read from another repository's history is on no disk."""
    return [session.places.location(span) for span in spans if span.file.path.is_absolute()] or None


def on_definition(session: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    if (found := _symbol(session, params)) and found[1].definitions:
        return _locations(session, found[1].definitions)
    path, offset = session.places.cursor(params.text_document, params.position)
    is_ours = session.bench.is_definition(path)
    return _locations(session, called_at(session.bench.facts(path), path, offset)) if is_ours else None


def on_references(session: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    mentions = found[1].mentions if (found := _symbol(session, params)) else []
    with_all = params.context.include_declaration
    return _locations(session, [span for span, is_definition in mentions if with_all or not is_definition])


def on_prepare_rename(session: Session, params: types.PrepareRenameParams) -> types.Range | None:
    if (found := _symbol(session, params)) is None:
        return None
    check_renamable(*found)
    return session.places.range(found[1].span)


def on_rename(session: Session, params: types.RenameParams) -> types.WorkspaceEdit:
    session.review_disk()
    if (found := _symbol(session, params)) is None:
        raise UsageError("there is no name here that wflint can rename")
    return session.places.edit(rename(*found, params.new_name))


def on_symbols(session: Session, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | None:
    path, to_range = session.places.path(params.text_document.uri), session.places.range
    if not session.bench.is_definition(path):
        return None
    definition = session.bench.repository(path).definition(path)
    mask = Redactor([definition.document]).mask

    def symbol(heading: Heading) -> types.DocumentSymbol:
        name = mask(heading.name).strip() or '""'  # an editor drops the whole outline for one empty name
        whole, span, children = to_range(heading.whole), to_range(heading.span), list(map(symbol, heading.children))
        detail = mask(heading.detail) or None
        return types.DocumentSymbol(name, _KINDS[heading.kind], whole, span, detail, children=children)

    return list(map(symbol, outline(definition)))
