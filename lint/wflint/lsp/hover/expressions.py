"""The values that an expression takes, and where they come from."""

import re
from itertools import islice

from wflint.expr.origins import Hop, OriginKind
from wflint.expr.syntax import Access, Expr, Literal, reference
from wflint.expr.values import Array, Holes, Object, Option, Unknown, Value, to_text
from wflint.lsp.assist.interfaces import Parameter
from wflint.lsp.assist.places import MAX_SCENARIOS, places
from wflint.lsp.assist.showing import Writer, bullets, paragraphs, series
from wflint.lsp.hover.grouping import JOB, Scenarios
from wflint.lsp.hover.uses import described
from wflint.model.parts import Declaration
from wflint.model.text import Text
from wflint.model.workflow import Field
from wflint.plan.reasons import source_of
from wflint.source.file import Span
from wflint.static.typecheck.fields import check_field
from wflint.static.typecheck.keys import slot_of

_MOST = MAX_SCENARIOS + 1  # the last one only shows that there are more
_MAX_VALUES = 12
_MAX_OPTIONS = 6
_MAX_ORIGINS = 6
_MAX_ITEMS = 20
_HIDDEN, _UNKNOWN = "a secret, which is never shown", "known only at run time"
_ORIGINS = {
    OriginKind.SECRET: "the secret {}",
    OriginKind.VARIABLE: "the configuration variable {}",
    OriginKind.FILE_HASH: "the hash of {}",
    OriginKind.COMMAND: "what {} prints",
    OriginKind.CREDENTIAL: "a credential made by {}",
}


def about(writer: Writer, field: Field, offset: int | None) -> tuple[str, Span | None]:
    """Of the part at the offset. Outside its expressions, or without an offset, of the whole text if that is short."""
    text = field.text
    if not slot_of(field).is_evaluated or not text.expressions:
        return "", None
    node = None if offset is None else _node_at(text, offset)
    if node is None:
        is_long = "\n" in text.text.strip() or field.path[-1] == "run"
        if (is_long and not text.is_condition) or any(each.tree is None for each in text.expressions):
            return "", None
        return _values(
            writer, field, text.tree, text.text if text.tree is None else source_of(text, text.tree)
        ), text.span
    declared = check_field(writer.dry_run, field).types.get(node)
    subject = declared.subject if declared and reference(node) else None
    description = described(writer, Parameter.of(subject)) if isinstance(subject, Declaration) else ""
    return paragraphs(_values(writer, field, node, source_of(text, node)), description), text.span_of(node)


def about_input(writer: Writer, field: Field, name: str) -> str:
    """Of a declared input, which `field` reads."""
    return _values(writer, field, field.text.tree, f"inputs.{name}")


def _node_at(text: Text, offset: int) -> Expr | None:
    """The smallest part that says something: a whole read, and no literal."""

    def holds(span: Span) -> bool:
        return span.start <= offset < span.end

    node = next((each.tree for each in text.expressions if holds(text.span_of(each))), None)
    while node is not None:
        parts = node.children
        if isinstance(node, Access):
            root, keys = node.chain()
            parts = (*(root.children and [root]), *keys)
        inner = next((each for each in parts if holds(text.span_of(each))), None)
        if inner is None or not (inner.children or reference(inner) or text.source_of(inner).endswith(")")):
            break
        node = inner
    return None if isinstance(node, Literal) else node


def _values(writer: Writer, field: Field, node: Expr | None, source: str) -> str:
    text, title, scenarios = field.text, f"**{writer.code(source)}**", Scenarios(writer)
    # An alias repeats the text in other jobs or steps.
    uses = [each for each in field.owner.fields if each.text.scalar is text.scalar] or [field]
    found = list(islice((place for each in uses for place in places(writer.dry_run, each, _MOST)), _MOST))
    if not found:
        return f"{title} is never evaluated: no event, caller or leg gets here."
    values = [place.expression(text, node) if node else place.value(text) for place in found[:MAX_SCENARIOS]]
    is_secret = field.path[-2:-1] == ("secrets",) or str(field.path[-1]).lower() == "password"
    is_test = text.is_condition and node is text.tree and not (node and reference(node))
    shown = {value: _shown(writer, value, is_secret, is_test) for value in dict.fromkeys(values)}
    read = reference(node) if node else None
    obvious = read.path[1] if read and read.path[0] == "matrix" and len(read.path) > 1 else ""
    traits = (scenarios.of_job(place.run, place.scope.caller) for place in found)
    if len({each.job for each in uses}) > 1:
        traits = (each | {JOB: place.run.job.id} for each, place in zip(traits, found, strict=True))
    groups, total = scenarios.grouped(zip(traits, map(shown.__getitem__, values), strict=False), _MAX_VALUES, obvious)
    if total == 1:
        body = f"{title} is {groups[0].answer}."
    else:
        body = paragraphs(f"{title} is:", bullets([_line(answer, when) for answer, when in groups], total))
    cut = f"Only the first {MAX_SCENARIOS:,} scenarios were looked at." if len(found) > MAX_SCENARIOS else ""
    return paragraphs(body, _origins(writer, text, list(shown), read.name if read else ""), cut)


def _line(answer: str, when: str) -> str:
    return answer + ("" if not when else " " if answer.endswith("`") else ", ") + when


def _shown(writer: Writer, value: Value, is_secret: bool, is_test: bool) -> str:
    carried = {origin.kind for origin in value.deep_origins if origin.carried}
    is_bare = all(isinstance(option, Unknown) for option in value.options)
    if (is_secret and value.text != "") or OriginKind.MASKED in carried or (is_bare and OriginKind.SECRET in carried):
        return _HIDDEN
    if is_test:
        return {True: "`true`", False: "`false`", None: "`true` or `false`"}[value.truth]
    if is_bare:
        return _UNKNOWN
    known = list(dict.fromkeys(_literal(option) for option in value.options if not isinstance(option, Unknown)))
    other = ["something " + _UNKNOWN] * any(isinstance(option, Unknown) for option in value.options)
    shown = [writer.code(each, 160) for each in known[:_MAX_OPTIONS]]
    return series(shown + other, "or", len(known) + len(other))


def _literal(option: Option, depth: int = 0) -> str:
    """What is unknown stands in angle brackets, by its name if it has one."""
    if isinstance(option, Unknown):
        return f"<{option.symbol if isinstance(option.symbol, str) else '?'}>"
    if isinstance(option, (str, Holes)):
        parts = option.parts if isinstance(option, Holes) else [option]
        return "'" + "".join(part if isinstance(part, str) else _literal(part) for part in parts) + "'"
    if not isinstance(option, (Array, Object)):
        return "null" if option is None else to_text(option)

    def inner(value: Value) -> str:
        return "..." if depth > 2 else " or ".join(_literal(each, depth + 1) for each in value.options[:_MAX_OPTIONS])

    if isinstance(option, Array):
        return f"[{', '.join(map(inner, option.items[:_MAX_ITEMS]))}{', ...' * (len(option.items) > _MAX_ITEMS)}]"
    members = islice(option.members.items(), _MAX_ITEMS)
    return f"{{{', '.join(f'{option.names[key]}: {inner(each)}' for key, each in members)}}}"


def _origins(writer: Writer, text: Text, values: list[Value], own_name: str) -> str:
    """Each source with the places where its text was written."""
    found: dict[tuple[OriginKind, str], dict[Hop, None]] = {}
    for origin in (origin for value in values for origin in value.deep_origins):
        if origin.kind is not OriginKind.MASKED:
            is_written = origin.kind not in (OriginKind.SECRET, OriginKind.CONTEXT, OriginKind.VARIABLE)
            source = OriginKind.INPUT if origin.kind is OriginKind.OPEN_INPUT else origin.kind, origin.name
            # The trail of a value that is written nowhere starts where it is read.
            first = (
                hop for hop in origin.trail[:1] if hop.scalar is not text.scalar and hop.text.lower() != origin.name
            )
            found.setdefault(source, {}).update(dict.fromkeys(first if is_written else ()))
    sources = [(kind, name, hops) for (kind, name), hops in found.items() if hops or name != own_name]
    if len(sources) == 1 and sources[0][1] == own_name:
        return f"Set at {writer.places(hop.span for hop in sources[0][2])}."
    lines = []
    for kind, name, hops in sources[:_MAX_ORIGINS]:
        where = writer.places(hop.span for hop in hops)
        lines.append(_source(writer, kind, name, next(iter(hops), None)) + (f" ({where})" if where else ""))
    if len(sources) < 2:
        return f"From {lines[0]}." if lines else ""
    return paragraphs("From:", bullets(lines, len(sources)))


def _source(writer: Writer, kind: OriginKind, name: str, written: Hop | None) -> str:
    """The dry run knows names in lower case."""
    if kind is OriginKind.AUTHORED:
        return writer.prose(name)
    if kind is OriginKind.ACTION_OUTPUT:
        action, _, output = name.rpartition(":")
        return f"the output {writer.code(output)} of {writer.code(action) if action else 'a local action'}"
    if kind in (OriginKind.SECRET, OriginKind.VARIABLE):
        name = name.partition(".")[2].upper() or name
    elif written and kind in (OriginKind.ENV, OriginKind.INPUT, OriginKind.MATRIX, OriginKind.OUTPUT):
        context, *keys = name.split(".")
        before = written.scalar.file.text[: written.span.end]
        name = ".".join([context, *(_last_spelling(key, before) for key in keys)])
    return _ORIGINS.get(kind, "{}").format(writer.codes(name.split("\n")))


def _last_spelling(word: str, text: str) -> str:
    """As a key, or in an assignment."""
    found: list[str] = re.findall(rf"(?i)(?<![\w-]){re.escape(word)}(?=:|=|<<)", text)
    return found[-1] if found else word
