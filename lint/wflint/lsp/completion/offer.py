"""What a kind of file offers at one place, before it is fitted to the text there."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from wflint.lsp.assist.interfaces import Parameter
from wflint.model.schema_places import Schema, SchemaPlace
from wflint.source.nodes import Node, Scalar, items


class Offer(NamedTuple):
    """All of it is plain text. With `takes_block`, it is a key whose value usually starts on the next line."""

    label: str
    kind: str
    detail: str = ""
    about: str = ""
    takes_block: bool = False


class Expressions(Protocol):
    """What an expression can read at one place. `chain` is the source of a read, such as `steps.a`."""

    def names(self) -> list[Offer]: ...
    def members(self, chain: str) -> list[Offer]: ...
    def texts(self, chain: str) -> list[Offer]: ...


class Vocabulary(Protocol):
    """`is_condition`: the value is an expression without `${{ }}`. `has_keys`: a mapping is already written here."""

    @property
    def is_condition(self) -> bool: ...
    @property
    def has_keys(self) -> bool: ...
    def keys(self, replaced: str) -> list[Offer]: ...
    def values(self, typed: str, replaced: str) -> list[Offer]: ...
    def expressions(self) -> Expressions | None: ...


def offers(labels: Iterable[str], kind: str = "value", detail: str = "") -> list[Offer]:
    return [Offer(label, kind, detail) for label in labels]


def of_parameter(parameter: Parameter, kind: str, guessed_from: str = "") -> Offer:
    default = [f"default: {parameter.default}"] if parameter.default else []
    version = [f"as of {guessed_from}"] if guessed_from else []
    return Offer(parameter.name, kind, ", ".join(parameter.traits + default + version), parameter.description)


def schema_keys(place: SchemaPlace, definitions: Mapping[str, Schema] = {}) -> list[Offer]:
    """The required ones first."""
    required = place.required
    found = [
        Offer(
            name,
            "property",
            "required" * (name in required),
            each.get("description", ""),
            _takes_block(each, definitions),
        )
        for name, each in place.keys.items()
    ]
    return sorted(found, key=lambda each: not each.detail)


def _takes_block(schema: Schema, definitions: Mapping[str, Schema]) -> bool:
    """Whether it takes only a mapping or a list, or else an expression that stands for one."""
    schema = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    named = schema.get("type", ())
    types = {named} if isinstance(named, str) else set(named)
    types -= {"null", "string"} if r"\$\{\{" in schema.get("pattern", "") else {"null"}
    return bool(types) and types <= {"object", "array"}


def not_listed(found: list[Offer], sequence: Node | None, replaced: str) -> list[Offer]:
    """Less the items that a list already has, but for the one being replaced."""
    listed = {item.text.lower() for item in items(sequence) if isinstance(item, Scalar)} - {replaced.lower()}
    return [each for each in found if each.label.lower() not in listed]
