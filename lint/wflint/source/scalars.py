"""Resolve plain and tagged scalars by the YAML 1.2 core schema, as GitHub does."""

import math
import re

from wflint.source.nodes import Primitive

_TAG_PREFIX = "tag:yaml.org,2002:"
_WORDS: dict[str, Primitive] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
    **{
        sign + word: -math.inf if sign == "-" else math.inf
        for sign in ("", "+", "-")
        for word in (".inf", ".Inf", ".INF")
    },
}
_DECIMAL = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_BASED = re.compile(r"0x[0-9a-fA-F]{1,200}|0o[0-7]{1,200}")


def parse_number(text: str) -> float | None:
    """Decimal, `0x` and `0o` numbers, which YAML and expressions spell alike."""
    if _DECIMAL.fullmatch(text):
        return float(text)
    return float(int(text, 0)) if _BASED.fullmatch(text) else None


def resolve_plain(text: str) -> Primitive:
    if text in _WORDS:
        return _WORDS[text]
    number = parse_number(text) if text[0] in "0123456789+-." else None
    return text if number is None else number


def resolve_tagged(text: str, style: str, tag: str) -> Primitive:
    """Raises ValueError, with the reason, for what GitHub refuses."""
    name = tag.removeprefix(_TAG_PREFIX)
    if name == "str" or tag == "!":
        return text
    kinds = {"null": type(None), "bool": bool, "int": float, "float": float}
    if name not in kinds:
        raise ValueError(f"GitHub does not support the tag `{tag.replace(_TAG_PREFIX, '!!')}`")
    if style:
        raise ValueError(f"a value tagged `!!{name}` must not be quoted")
    value = resolve_plain(text)
    if not isinstance(value, kinds[name]) or (name == "int" and "." in text):
        raise ValueError(f"`{text}` is not a valid `!!{name}`")
    return value
