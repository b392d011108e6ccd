"""The config's keys, the rules that it names, and what its house rules read."""

from wflint.engine import manual, registry
from wflint.engine.house.compiling import KEYS
from wflint.engine.house.properties import FUNCTIONS, property_at
from wflint.expr.syntax import Call
from wflint.lsp.assist.config_names import names_rules, rules_of, schema_at
from wflint.lsp.assist.showing import Writer, paragraphs
from wflint.model.text import Text
from wflint.source.file import Span
from wflint.source.nodes import Document, KeyPath, Scalar
from wflint.wording import plural

_MAX_CHOICES = 40


def about(
    writer: Writer, document: Document, path: KeyPath, scalar: Scalar, is_key: bool, offset: int
) -> tuple[str, Span | None]:
    if path[:-1] in (("severity",), ("rules",)) if is_key else names_rules(path):
        return _rules(writer, document, scalar.text), scalar.span
    rule_key = str(path[2]) if len(path) == 3 and path[0] == "rules" else None
    if not is_key:
        is_condition = rule_key in ("where", "require")
        is_read = is_condition or rule_key in ("message", "help")
        return _in_expression(writer, Text(scalar, None, is_condition), offset) if is_read else ("", None)
    place = schema_at(document, path)
    text = KEYS.get(rule_key, "") if rule_key else paragraphs(place.description, _choices(writer, place.values))
    return text and paragraphs(f"**{writer.code(scalar.text)}**", text), scalar.span


def _choices(writer: Writer, values: list[str]) -> str:
    return f"One of {writer.codes(values, 'or', _MAX_CHOICES)}." if values else ""


def _rules(writer: Writer, document: Document, name: str) -> str:
    rules = rules_of(writer.dry_run, document)
    ids = sorted(rules.expand([name]))
    if "/" not in name:
        listed = f": {writer.codes(ids, limit=_MAX_CHOICES)}" if name not in registry.PROFILES else ""
        return f"**{writer.code(name)}** has {plural(len(ids), 'rule')}{listed}." if ids else ""
    pages = []
    for rule in map(rules.with_id, ids):
        if rule.id in rules.added:  # its page is written in a file, so it is shown as text
            summary, description, _ = manual.page(rule)
            pages += [f"**{writer.code(rule.id)}** ({rule.severity})", writer.prose(summary), writer.prose(description)]
        else:
            pages.append(manual.full_page(rule, "###"))
    return paragraphs(*pages)


def _in_expression(writer: Writer, text: Text, offset: int) -> tuple[str, Span | None]:
    for read in text.references:
        span = text.span_of(read)
        if span.start <= offset < span.end and (found := property_at(read.path)):
            name, kind, meaning, _, choices, *_ = found[0]
            listed = f"Values: {writer.codes(choices(), limit=_MAX_CHOICES)}." if choices else ""
            return paragraphs(f"**`{name}`** ({kind})", meaning, listed), span
    for call in (node for node in text.nodes if isinstance(node, Call)):
        span = text.scalar.span_of(call.start, call.start + len(call.name))
        for signature, meaning in FUNCTIONS.items():
            if span.start <= offset < span.end and signature.lower().startswith(f"{call.name}("):
                return paragraphs(f"**`{signature}`**", meaning), span
    return "", None
