"""The config's keys, and the rules that it names."""

from wflint.engine import manual, registry
from wflint.lsp.assist.config_names import names_rules
from wflint.lsp.assist.showing import Writer, paragraphs
from wflint.model.schema_places import SchemaPlace
from wflint.source.file import Span
from wflint.source.nodes import Document, KeyPath, Scalar
from wflint.wording import plural


def about(
    writer: Writer, document: Document, path: KeyPath, scalar: Scalar, is_key: bool, offset: int
) -> tuple[str, Span | None]:
    if (is_key and path[:-1] == ("severity",)) or (not is_key and names_rules(path)):
        return _rules(writer, scalar.text), scalar.span
    if not is_key:
        return "", None
    place = SchemaPlace("config", document.root, path)
    values = f"One of {writer.codes(place.values, 'or', 12)}." if place.values else ""
    text = paragraphs(place.description, values)
    return text and paragraphs(f"**{writer.code(scalar.text)}**", text), scalar.span


def _rules(writer: Writer, name: str) -> str:
    ids = sorted(registry.expand([name]))
    if "/" in name:
        return paragraphs(*(manual.full_page(registry.rule_with_id(id), "###") for id in ids))
    listed = f": {writer.codes(ids, limit=40)}" if name not in registry.PROFILES else ""
    return f"**{writer.code(name)}** has {plural(len(ids), 'rule')}{listed}." if ids else ""
