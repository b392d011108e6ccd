"""What is known of a value: a constant, a few alternatives, text with holes, or nothing."""

import math
import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from wflint.expr.origins import Hop, Origin, OriginKind, Origins, merge, through
from wflint.source.file import Span
from wflint.source.nodes import Primitive
from wflint.source.scalars import parse_number

MAX_OPTIONS = 32
MAX_TEXT = 100_000


class Unknown(NamedTuple):
    """`kind` is 'any', 'string', 'number' or 'object'. Two unknowns with one `symbol` are equal within a run."""

    kind: str = "any"
    symbol: Hashable = None
    truthy: bool | None = None


class Holes(NamedTuple):
    """Text of which some parts are unknown."""

    parts: tuple[str | Unknown, ...]

    @property
    def prefix(self) -> str:
        return self.parts[0] if isinstance(self.parts[0], str) else ""

    @property
    def suffix(self) -> str:
        return self.parts[-1] if isinstance(self.parts[-1], str) else ""

    def can_be(self, text: str) -> bool:
        """Ignoring case."""
        text, prefix, suffix = text.lower(), self.prefix.lower(), self.suffix.lower()
        if len(text) < len(prefix) + len(suffix) or not text.startswith(prefix) or not text.endswith(suffix):
            return False
        at, end = len(prefix), len(text) - len(suffix)
        for part in self.parts[1:-1]:
            if isinstance(part, str):
                at = text.find(part.lower(), at, end)
                if at < 0:
                    return False
                at += len(part)
        return True


class Array:
    """`is_filtered` marks the result of `*`, on which a key is looked up in every item."""

    __slots__ = ("items", "is_filtered")

    def __init__(self, items: list["Value"], is_filtered: bool = False) -> None:
        self.items = items
        self.is_filtered = is_filtered


class Object:
    """`members` is keyed in lower case; `names` has the keys as written."""

    __slots__ = ("members", "names")

    def __init__(self, members: dict[str, "Value"]) -> None:
        self.members = {name.lower(): value for name, value in members.items()}
        self.names = {name.lower(): name for name in members}


Option = Primitive | Array | Object | Holes | Unknown
_VAGUE = frozenset({Unknown, Holes})
_TEXTS = frozenset({str, Holes})
_COLLECTIONS = frozenset({Array, Object})


class Value:
    """One of `options`. Values are compared as objects; `identity` and `content` compare what they hold."""

    __slots__ = ("options", "origins", "symbol", "written")

    def __init__(
        self, options: tuple[Option, ...], origins: Origins = (), symbol: Hashable = None, written: Hop | None = None
    ) -> None:
        self.options = options
        self.origins = origins
        self.symbol = symbol  # what decides between several options
        self.written = written

    @staticmethod
    def of(option: Option, origins: Origins = ()) -> "Value":
        return Value((option,), origins)

    @staticmethod
    def either(values: Sequence["Value"], symbol: Hashable = None) -> "Value":
        if len(values) == 1:
            return values[0]
        options = distinct_options([option for value in values for option in value.options])
        return Value(options, merge([value.origins for value in values]), symbol)

    def __repr__(self) -> str:
        return f"Value({self.display!r})"

    @property
    def only(self) -> Option:
        """The single option, or an Unknown where there are several."""
        return self.options[0] if len(self.options) == 1 else Unknown(symbol=self.symbol)

    @property
    def is_known(self) -> bool:
        """Whether no option is unknown or has holes."""
        return _VAGUE.isdisjoint(map(type, self.options))

    @property
    def text(self) -> str | None:
        """The text that this value prints as, if that is certain."""
        if len(self.options) != 1:
            return None
        only = self.options[0]
        return only if isinstance(only, str) else None if isinstance(only, (Unknown, Holes)) else to_text(only)

    @property
    def texts(self) -> list[str]:
        """The text of each option that is known. There may be others: see `is_known`."""
        return [to_text(option) for option in self.options if not isinstance(option, (Unknown, Holes))]

    @property
    def number(self) -> float | None:
        only = self.only
        if isinstance(only, str):
            return parse_number(only.strip())
        return only if isinstance(only, float) else None

    @property
    def truth(self) -> bool | None:
        first = truthy(self.options[0])
        for option in self.options[1:]:
            if truthy(option) is not first:
                return None
        return first

    @property
    def display(self) -> str:
        """For messages: `?` stands for what is unknown."""
        if len(self.options) == 1:
            return display(self.options[0])
        return " or ".join(dict.fromkeys(map(display, self.options)))

    @property
    def identity(self) -> Hashable:
        """Equal for two values that are sure to print alike within one run. None where that cannot be told."""
        return option_identity(self.options[0]) if len(self.options) == 1 else self.symbol

    @property
    def content(self) -> Hashable:
        """Equal for two values that differ only in ways of getting here that no finding shows.

        A finding may stand where known text was first written, and shows the whole trail of unknown text.
        """
        has_text = any(option and not isinstance(option, (bool, Unknown)) for option in self.options)
        is_known = self.is_known
        origins = [
            (kind, name, carried, form, trail if carried and not is_known else trail[:1] if has_text else ())
            for kind, name, trail, carried, form in self.origins
        ]
        options = [(type(option).__name__, option) for option in self.options]
        return tuple(options), self.symbol, tuple(origins), self.written if has_text else None

    @property
    def deep_origins(self) -> Origins:
        """With those of everything inside an array or object."""
        if _COLLECTIONS.isdisjoint(map(type, self.options)):
            return self.origins
        inner = (member.deep_origins for option in self.options for member in members_of(option))
        return merge([self.origins, *inner])

    def from_kind(self, *kinds: OriginKind) -> list[Origin]:
        return [origin for origin in self.origins if origin.kind in kinds]

    def with_origins(self, origins: Origins) -> "Value":
        return Value(self.options, origins, self.symbol, self.written)

    def with_unknown_text(self) -> "Value":
        return Value((Unknown("string"),), self.origins)

    def via(self, hop: Hop) -> "Value":
        return Value(self.options, through(self.origins, hop), self.symbol, self.written) if self.origins else self

    def at(self, hop: Hop) -> "Value":
        return Value(self.options, self.origins, self.symbol, hop)

    def named(self, kind: OriginKind, name: str) -> "Value":
        """This value as read under a name, such as `env.cuda`. That origin's trail starts where it was written."""
        own = (Origin(kind, name, (self.written,) if self.written else ()),)
        return Value(self.options, merge([self.origins, own]) if self.origins else own, self.symbol, self.written)

    def as_text(self) -> "Value":
        """As an env variable, output or action input holds it."""
        if _TEXTS.issuperset(map(type, self.options)):
            return self
        return Value(distinct_options(map(_as_text, self.options)), self.origins, self.symbol, self.written)

    def place_of(self, text: str) -> Span | None:
        """Where `text` was written, however far back: a matrix cell, a default, a caller's `with`, a literal."""
        hops = [hop for origin in self.origins for hop in origin.trail] + ([self.written] if self.written else [])
        hops = sorted(
            (hop for hop in hops if text and text in hop.scalar.text), key=lambda hop: hop.scalar.text != text
        )
        for pattern in (rf"(?<![\w.-]){re.escape(text)}(?![\w.-])", re.escape(text)):
            for hop in hops:
                if match := re.search(pattern, hop.scalar.text):
                    return hop.scalar.span_of(*match.span())
        return None


NULL = Value.of(None)
TRUE = Value.of(True)
FALSE = Value.of(False)
EITHER_BOOLEAN = Value((True, False))
UNKNOWN = Value.of(Unknown())
UNKNOWN_TEXT = Value.of(Unknown("string"))


def from_data(data: object) -> Value:
    """Parsed JSON as a value."""
    if isinstance(data, dict):
        return Value.of(Object({name: from_data(member) for name, member in data.items()}))
    if isinstance(data, list):
        return Value.of(Array([from_data(item) for item in data]))
    if isinstance(data, int) and not isinstance(data, bool):
        return Value.of(float(data))
    assert data is None or isinstance(data, (bool, float, str))
    return Value.of(data)


def members_of(option: Option) -> list[Value]:
    if isinstance(option, Object):
        return list(option.members.values())
    return option.items if isinstance(option, Array) else []


def distinct_options(options: Iterable[Option]) -> tuple[Option, ...]:
    found = list({(type(option), option): option for option in options}.values())
    return tuple(found) if len(found) <= MAX_OPTIONS else (*found[: MAX_OPTIONS - 1], Unknown())


def truthy(option: Option) -> bool | None:
    if isinstance(option, Unknown):
        return option.truthy
    if isinstance(option, Holes):
        return any(isinstance(part, str) or (part.truthy and part.kind == "string") for part in option.parts) or None
    return bool(option) and option == option  # NaN is falsy


def to_text(option: Primitive | Array | Object) -> str:
    if isinstance(option, str):
        return option
    if option is None or isinstance(option, bool):
        return "" if option is None else str(option).lower()
    if not isinstance(option, float):
        return type(option).__name__
    if math.isnan(option) or math.isinf(option):
        return "NaN" if math.isnan(option) else "Infinity" if option > 0 else "-Infinity"
    return f"{option + 0.0:.15G}"


def display(option: Option) -> str:
    if isinstance(option, str):
        return option
    if isinstance(option, Holes):
        return "".join([part if isinstance(part, str) else "?" for part in option.parts])
    return "?" if isinstance(option, Unknown) else to_text(option)


def _as_text(option: Option) -> Option:
    if isinstance(option, Unknown):
        is_text = option.kind == "string" and option.truthy is not False
        return option if is_text else Unknown("string", option.symbol, option.truthy or None)
    return option if isinstance(option, Holes) else to_text(option)


def symbol_of(operation: str, identities: Iterable[Hashable]) -> Hashable:
    """Names the result of an operation, if its operands all have an identity. Hashed, so that it cannot grow."""
    operands = tuple(identities)
    return None if None in operands else (operation, hash(operands))


def option_identity(option: Option) -> Hashable:
    if isinstance(option, Unknown):
        return None if option.symbol is None else ("unknown", option.symbol)
    if isinstance(option, Holes):
        return symbol_of("text", map(option_identity, option.parts))
    if isinstance(option, (Array, Object)):
        names = "".join(option.members) if isinstance(option, Object) else ""
        return symbol_of("collection " + names, (member.identity for member in members_of(option)))
    return to_text(option)


def _joined(options: Iterable[Option]) -> Option:
    parts: list[str | Unknown] = []
    text, size = "", 0
    for option in options:
        if isinstance(option, str):
            text += option
            continue
        for part in option.parts if isinstance(option, Holes) else (option,):
            if isinstance(part, str):
                text += part
            elif isinstance(part, Unknown):
                parts += (text, part) if text else (part,)
                size += len(text) + 100
                text = ""
            else:
                text += to_text(part)
    if size + len(text) > MAX_TEXT:
        return Unknown("string")
    if not parts:
        return text
    return Holes((*parts, text) if text else tuple(parts)) if text or len(parts) > 1 else _as_text(parts[0])


def concatenate(values: Sequence[Value]) -> Value:
    """The values' texts, one after another. Alternatives that would multiply past the budget become holes."""
    if len(values) == 1 and len(values[0].options) == 1 and isinstance(text := values[0].options[0], str):
        return Value((text if len(text) <= MAX_TEXT else Unknown("string"),), values[0].origins)
    choices: list[tuple[Option, ...]] = []
    combinations = 1
    for value in values:
        options = value.options
        if len(options) != 1:
            options = options if combinations * len(options) <= MAX_OPTIONS else (value.only,)
            combinations *= len(options)
        choices.append(options)
    origins = merge([value.origins for value in values])
    if combinations == 1:
        return Value((_joined([choice[0] for choice in choices]),), origins)
    symbol = symbol_of("text", (value.identity for value in values))
    return Value(distinct_options(map(_joined, product(*choices))), origins, symbol)
