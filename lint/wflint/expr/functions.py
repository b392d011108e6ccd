"""The built-in functions that need nothing but their arguments."""

import json
import re
from collections.abc import Callable, Iterable

from wflint.expr.operators import equal, fold_case
from wflint.expr.origins import influence, merge
from wflint.expr.values import (
    Array,
    Holes,
    Object,
    Option,
    Unknown,
    Value,
    concatenate,
    from_data,
    members_of,
    symbol_of,
    to_text,
)

_PLACEHOLDER = r"\{\{|\}\}|\{([0-9]{1,3})(?::)?\}|[{}]"
_LAX_JSON = (
    r"""(?s)"(?>(?:[^"\\]++|\\.)*)"?|'(?>(?:[^'\\]++|\\.)*)(?:'|\\?\Z)|/\*.*?(?:\*/|\Z)|//[^\n]*|,(?=\s*[\]}])"""
    r"|(?P<word>[\w$.+-]++)(?P<colon>\s*:)?"
)


class EvaluationError(Exception):
    """The expression fails at run time."""


def verdict(name: str, answers: Iterable[bool | None], operands: list[Value]) -> Value:
    """A boolean from the answer for each combination of options. It keeps only the operands' influence."""
    origins = influence(merge([operand.origins for operand in operands]))
    distinct = set(answers)
    if len(distinct) == 1 and None not in distinct:
        return Value.of(distinct.pop(), origins)
    return Value((True, False), origins, symbol_of(name, (operand.identity for operand in operands)))


def _unknown(name: str, kind: str, arguments: list[Value]) -> Value:
    symbol = symbol_of(name, (argument.identity for argument in arguments))
    return Value.of(Unknown(kind, symbol), merge(argument.deep_origins for argument in arguments))


def _contains(whole: Option, part: Option) -> bool | None:
    if isinstance(whole, Array):
        answers = [{equal(option, part) for option in item.options} for item in whole.items]
        return True if {True} in answers else False if all(answer == {False} for answer in answers) else None
    if isinstance(whole, Unknown) or isinstance(part, (Unknown, Holes)):
        return None
    if isinstance(whole, Object) or isinstance(part, (Array, Object)):
        return False
    wanted = fold_case(to_text(part))
    if isinstance(whole, Holes):
        return any(isinstance(piece, str) and wanted in fold_case(piece) for piece in whole.parts) or None
    return wanted in fold_case(to_text(whole))


def _has_edge(whole: Option, part: Option, direction: int) -> bool | None:
    """`startsWith`, or `endsWith` on the reversed texts."""
    if isinstance(whole, (Array, Object)) or isinstance(part, (Array, Object)):
        return False
    if isinstance(whole, Unknown) or isinstance(part, (Unknown, Holes)):
        return None
    wanted = fold_case(to_text(part))[::direction]
    if not isinstance(whole, Holes):
        return fold_case(to_text(whole))[::direction].startswith(wanted)
    edge = fold_case(whole.prefix if direction > 0 else whole.suffix)[::direction]
    return True if edge.startswith(wanted) else None if wanted.startswith(edge) else False


def _test(name: str, test: Callable[[Option, Option], bool | None]) -> Callable[[list[Value]], Value]:
    return lambda pair: verdict(name, (test(a, b) for a in pair[0].options for b in pair[1].options), pair)


def split_format(text: str) -> list[str | int]:
    """A `format()` string as text and argument numbers. Raises EvaluationError for a lone brace."""
    pieces: list[str | int] = []
    at = 0
    for match in re.finditer(_PLACEHOLDER, text):
        if len(match[0]) == 1:
            raise EvaluationError(f"the format string has a lone `{match[0]}`")
        pieces += [text[at : match.start()], int(match[1]) if match[1] else match[0][0]]
        at = match.end()
    return [*pieces, text[at:]]


def _format(arguments: list[Value]) -> Value:
    template, *rest = arguments
    if template.text is None:
        return _unknown("format", "string", arguments)
    pieces = split_format(template.text)
    if missing := [piece for piece in pieces if isinstance(piece, int) and piece >= len(rest)]:
        raise EvaluationError(f"the format string uses `{{{missing[0]}}}`, but no such argument is given")
    parts = [Value.of(piece) if isinstance(piece, str) else rest[piece] for piece in pieces]
    return concatenate([Value.of("", template.origins), *parts])


def formatted_bytes(arguments: list[Value]) -> int:
    """The least that GitHub, at two bytes a character, needs for the result of a `format()` that does not fail."""
    template, *rest = [argument.text or "" for argument in arguments]
    return 2 * sum(len(piece if isinstance(piece, str) else rest[piece]) for piece in split_format(template))


def _join(arguments: list[Value]) -> Value:
    target = arguments[0].only
    if isinstance(target, Unknown):
        return _unknown("join", "string", arguments)
    if not isinstance(target, Array):
        return Value.of("") if isinstance(target, Object) else arguments[0].as_text()
    has_separator = len(arguments) > 1 and not isinstance(arguments[1].only, (Array, Object))
    separator = arguments[1] if has_separator else Value.of(",")
    parts = [part for item in target.items for part in (separator, item)][1:]
    return concatenate([Value.of("", arguments[0].origins), *parts])


def _json_parts(value: Value, indent: str) -> list[Value]:
    option = value.only
    if isinstance(option, (Unknown, Holes)):
        return [Value.of(Unknown("string", symbol_of("tojson", [value.identity]), truthy=True))]
    if not isinstance(option, (Array, Object)):
        return [Value.of(to_text(option) if isinstance(option, float) else json.dumps(option, ensure_ascii=False))]
    opening, closing = "{}" if isinstance(option, Object) else "[]"
    members = members_of(option)
    keys = [json.dumps(name) + ": " for name in option.names.values()] if isinstance(option, Object) else []
    parts = [Value.of(opening)]
    for position, member in enumerate(members):
        parts.append(Value.of(f"{',' if position else ''}\n{indent}  {keys[position] if keys else ''}"))
        parts += _json_parts(member, indent + "  ")
    return [*parts, Value.of(f"\n{indent}{closing}" if members else closing)]


def _to_json(arguments: list[Value]) -> Value:
    return concatenate(_json_parts(arguments[0], "")).with_origins(arguments[0].deep_origins)


def _strict_json(token: re.Match[str]) -> str:
    """GitHub's reader also takes single quotes, comments, bare keys, a last comma, and octal and hex numbers."""
    text = token[0]
    if token["word"] is None:
        if len(text) > 1 and text[0] == text[-1] == "'":
            inner = re.sub(r'\\.|"', lambda found: {"\\'": "'", '"': '\\"'}.get(found[0], found[0]), text[1:-1])
            return f'"{inner}"'
        return " " if text[0] in ",/" else text
    if token["colon"]:
        return f'"{token["word"]}":'
    if re.fullmatch("0[0-7]+|0[xX][0-9a-fA-F]+", text):
        return str(int(text, 8 if text.isdigit() else 16))
    return "null" if text == "undefined" else text


def parse_json(text: str) -> Value:
    """Raises EvaluationError. Like GitHub, it ignores what follows the first value."""
    decode = json.JSONDecoder(strict=False).raw_decode
    try:
        try:
            return from_data(decode(text.strip())[0])
        except ValueError:
            return from_data(decode(re.sub(_LAX_JSON, _strict_json, text).strip())[0])
    except (ValueError, RecursionError, OverflowError) as error:
        raise EvaluationError(f"the text is not JSON ({getattr(error, 'msg', 'it is too large')})") from None


def _from_json(arguments: list[Value]) -> Value:
    source = arguments[0]
    if source.text is not None:
        return parse_json(source.text).with_origins(source.origins)
    parsed = []
    for text in source.texts:
        try:
            parsed.append(parse_json(text))
        except EvaluationError:
            continue
    if len(parsed) < len(source.options):
        parsed.append(_unknown("fromjson", "any", arguments))
    return Value.either(parsed, symbol_of("fromjson", [source.identity])).with_origins(source.origins)


PURE_FUNCTIONS: dict[str, Callable[[list[Value]], Value]] = {
    "contains": _test("contains", _contains),
    "startswith": _test("startswith", lambda whole, part: _has_edge(whole, part, 1)),
    "endswith": _test("endswith", lambda whole, part: _has_edge(whole, part, -1)),
    "format": _format,
    "join": _join,
    "tojson": _to_json,
    "fromjson": _from_json,
}
STATUS_FUNCTIONS = ("success", "failure", "cancelled", "always")
ARITY = {
    **dict.fromkeys(("contains", "startswith", "endswith"), (2, 2)),
    **dict.fromkeys(("tojson", "fromjson"), (1, 1)),
    **dict.fromkeys(("format", "hashfiles"), (1, 255)),
    **dict.fromkeys(("success", "failure"), (0, 255)),  # in a job's `if` they take job ids
    **dict.fromkeys(("cancelled", "always"), (0, 0)),
    "join": (1, 2),
    "case": (3, 255),
}


def accepts(name: str, count: int) -> bool:
    least, most = ARITY.get(name, (1, 0))
    return least <= count <= most and (name != "case" or count % 2 == 1)
