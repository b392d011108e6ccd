"""Trace each value of the config in force to the file, the flag or the default that gave it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from wflint.engine.config.effective import Config
from wflint.engine.config.layers import scalars
from wflint.engine.config.merging import DEPTHS
from wflint.engine.diagnostic import display_path
from wflint.source.file import Span
from wflint.source.nodes import entries

_DEFAULTS = {"profile": "default", "fail-on": "warning"}


class Origin(NamedTuple):
    """`keys` lead to `value`, or to the list that has it as an item. `line` is 0 where `source` is no file."""

    keys: tuple[str, ...]
    value: Any
    is_item: bool
    source: str
    line: int = 0


def values_in_force(config: Config) -> dict[str, Any]:
    """With the defaults that choose rules, and without what is empty only because nothing gave it."""
    values = {key: value for key, value in (_DEFAULTS | dict(config.values)).items() if value is not None}
    values["ignore"] = list(dict.fromkeys(values["ignore"]))
    implied = [key for key in ("ignore", "repositories", "known-labels") if not values.get(key)]
    return {key: value for key, value in values.items() if key not in (*implied, "policy")}


def origins(config: Config, flags: Mapping[str, Any]) -> Iterator[Origin]:
    """One for each value that is merged whole, in the order of `values_in_force`."""
    for name, whole in values_in_force(config).items():
        for keys, value, is_item in _parts((name,), whole, DEPTHS.get(name, 0)):
            if _is_from_flag(flags, keys, value):
                yield Origin(keys, value, is_item, "--repo" if name == "repositories" else f"--{name}")
            elif span := _place(config, keys, value, is_item):
                yield Origin(keys, value, is_item, display_path(span.file.path), span.line)
            else:
                yield Origin(keys, value, is_item, "default")


def _parts(keys: tuple[str, ...], value: Any, depth: int) -> Iterator[tuple[tuple[str, ...], Any, bool]]:
    if isinstance(value, list) and value:
        yield from ((keys, item, True) for item in value)
    elif isinstance(value, dict) and value and depth:
        yield from (part for key, inner in value.items() for part in _parts((*keys, key), inner, depth - 1))
    else:
        yield keys, value, False


def _is_from_flag(flags: Mapping[str, Any], keys: tuple[str, ...], value: Any) -> bool:
    given = flags.get(keys[0])
    if isinstance(given, dict):
        return keys[-1] in map(str.lower, given)
    return value in given if isinstance(given, list) else given is not None


def _place(config: Config, keys: tuple[str, ...], value: Any, is_item: bool) -> Span | None:
    for layer in reversed(config.layers):
        if keys[0] == "rules" and layer.rules.get(keys[-1]) is not config.rules.added.get(keys[-1]):
            continue  # an enforced rule keeps an earlier definition
        node, place = layer.root, None
        for key in keys:
            is_clone = keys[0] == "repositories"  # their names are kept in lower case
            found = [each for each in entries(node) if (each.key.text.lower() if is_clone else each.key.text) == key]
            node, place = (found[-1].value, found[-1].key.span) if found else (None, None)
        if is_item:
            # An ignored area is spelt out once a later `select` takes a rule out of it.
            names = (
                each for each in scalars(node) if each.text == value or _spells_out(config, keys, each.text, value)
            )
            place = next((each.span for each in names), None)
        if place:
            return place
    disabled = [span for span, ids in config.peers.disabled if keys == ("ignore",) and value in ids]
    return next(iter(disabled or config.peers.places.get(keys[0], [])), None)


def _spells_out(config: Config, keys: tuple[str, ...], name: str, value: str) -> bool:
    return keys == ("ignore",) and value in config.rules.expand([name])
