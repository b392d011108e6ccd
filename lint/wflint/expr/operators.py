"""Comparison and indexing, on single options. None means that the answer is unknown."""

import math
import operator
from collections.abc import Callable
from typing import Any

from wflint.expr.origins import merge
from wflint.expr.parser import text_to_number
from wflint.expr.values import (
    NULL,
    Array,
    Holes,
    Object,
    Option,
    Unknown,
    Value,
    members_of,
    symbol_of,
    to_text,
    truthy,
)
from wflint.source.nodes import Primitive

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
STAR = Value.of(Unknown(symbol="*"))  # the key of `a.*`, told by identity


def to_number(option: Primitive | Array | Object) -> float:
    if isinstance(option, (Array, Object)):
        return math.nan
    if not isinstance(option, str):
        return float(option or 0)
    number = text_to_number(option.strip() or "0")
    return math.nan if number is None else number


def fold_case(text: str) -> str:
    """Upper case as .NET's ordinal comparison sees it: one character at a time, and the dotless i apart."""
    if text.isascii():
        return text.upper()
    return "".join(c if c == "\u0131" or len(c.upper()) > 1 else c.upper() for c in text)


def equal(left: Option, right: Option) -> bool | None:
    if isinstance(left, (Unknown, Holes)):
        return _may_equal(left, right)
    if isinstance(right, (Unknown, Holes)):
        return _may_equal(right, left)
    if isinstance(left, str) and isinstance(right, str):
        return fold_case(left) == fold_case(right)
    if isinstance(left, (Array, Object)):
        return left is right
    return to_number(left) == to_number(right)


def _may_equal(vague: Unknown | Holes, other: Option) -> bool | None:
    if isinstance(other, (Unknown, Holes)):
        return None
    if isinstance(other, str):
        if (isinstance(vague, Holes) and not vague.can_be(other)) or (not other and truthy(vague)):
            return False
        if isinstance(vague, Unknown) and vague.kind == "number" and math.isnan(to_number(other)):
            return False
    return False if isinstance(vague, Unknown) and vague.kind == "object" and vague.truthy else None


def compare(sign: str, left: Option, right: Option) -> bool | None:
    if sign in ("==", "!="):
        same = equal(left, right)
        return same if same is None else same == (sign == "==")
    if isinstance(left, (Unknown, Holes)) or isinstance(right, (Unknown, Holes)):
        return None
    if isinstance(left, str) and isinstance(right, str):
        return _ORDERINGS[sign](fold_case(left), fold_case(right))
    if left is right and isinstance(left, (Array, Object)):
        return sign in ("<=", ">=")
    return _ORDERINGS[sign](to_number(left), to_number(right))


def index(value: Value, key: Value) -> Value:
    symbol = symbol_of("index", [value.symbol, key.identity])
    found = Value.either([_index(option, key) for option in value.options], symbol)
    return found.with_origins(merge([found.origins, value.origins])) if value.origins else found


def _index(target: Option, key: Value) -> Value:
    if isinstance(target, Unknown):
        return Value.of(Unknown(symbol=symbol_of("index", [target.symbol, key.identity])))
    if isinstance(target, Array) and target.is_filtered:
        if not all(item.is_known and len(item.options) == 1 for item in target.items) or (
            key is not STAR and key.text is None
        ):
            return Value.of(Unknown(), Value.of(target).deep_origins)
        found = [members_of(item.only) if key is STAR else _member(item.only, key.only) for item in target.items]
        return Value.of(Array([member for members in found for member in members], is_filtered=True))
    if key is STAR:
        return Value.of(Array(members_of(target), is_filtered=True))
    if not key.is_known:
        return Value.either([*members_of(target), NULL], symbol_of("index", [Value.of(target).identity, key.identity]))
    return Value.either([(_member(target, option) or [NULL])[0] for option in key.options], key.symbol)


def _member(target: Option, key: Option) -> list[Value]:
    """The member under a known key, or no member."""
    if isinstance(key, (Unknown, Holes, Array, Object)):
        return []
    if isinstance(target, Object):
        member = target.members.get(to_text(key).lower())
        return [member] if member else []
    position = to_number(key)
    return [target.items[int(position)]] if isinstance(target, Array) and 0 <= position < len(target.items) else []
