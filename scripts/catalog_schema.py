"""Write the JSON Schema of a catalog entry, from the types that read it: `Entry` and the classes of the effects.

python scripts/catalog_schema.py [--check]
"""

import json
import pkgutil
import sys
import types
from collections import abc
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from catalog_files import layout

from wflint.catalog.entries import EffectEntry, Entry
from wflint.effects import kinds
from wflint.effects.effect import Effect, Fact, Given

TARGET = Path(__file__).resolve().parent.parent / "schemas/wflint_schemas/catalog.schema.json"
Schema = dict[str, Any]
_PLAIN = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}


def schema_of(kind: Any, is_closed: bool = True) -> Schema:
    """The JSON that a type describes. Where it `is_closed`, a TypedDict has no keys but its own."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return {}
    if is_closed and (kind is Entry or kind == EffectEntry):
        return {"$ref": "#" if kind is Entry else "#/definitions/effect"}
    if is_typeddict(kind):
        return _object(kind, is_closed)
    if origin is Literal:
        return {"enum": list(arguments)}
    if origin in (Union, types.UnionType):
        return {"anyOf": [schema_of(each, is_closed) for each in arguments]}
    if origin in (list, abc.Sequence):
        return {"type": "array", "items": schema_of(arguments[0], is_closed)}
    if origin is tuple:
        return {"type": "array", "items": [schema_of(each, is_closed) for each in arguments]}
    if origin in (dict, abc.Mapping):
        names = {} if arguments[0] is str else {"propertyNames": schema_of(arguments[0])}
        return {"type": "object", **names, "additionalProperties": schema_of(arguments[1], is_closed)}
    return {"type": _PLAIN[kind]}


def _object(kind: Any, is_closed: bool) -> Schema:
    properties = {name: schema_of(each, is_closed) for name, each in get_type_hints(kind).items()}
    required = {"required": sorted(kind.__required_keys__)} if kind.__required_keys__ else {}
    return {"type": "object", "properties": properties, **required, "additionalProperties": not is_closed}


def effect_classes() -> list[type[Effect]]:
    modules = (import_module(f"{kinds.__name__}.{each.name}") for each in pkgutil.iter_modules(kinds.__path__))
    found = {each for module in modules for each in vars(module).values() if isinstance(each, type)}
    return sorted((each for each in found if issubclass(each, Effect) and each is not Effect), key=lambda k: k.__name__)


def _effect(kind: type[Effect]) -> Schema:
    version = schema_of(list[int])
    keys = {"does": {}, "if": schema_of(list[str]), "may": schema_of(bool), "from": version, "before": version}
    for name, member in (pair for base in reversed(kind.__mro__) for pair in vars(base).items()):
        if isinstance(member, Fact):
            declared = get_args(getattr(member, "__orig_class__", None))
            keys[name] = schema_of(declared[0] if declared else type(member.default))
        elif isinstance(member, Given):
            keys[name] = schema_of(str)
    condition = {"type": "object", "required": ["does"], "properties": {"does": {"const": kind.__name__}}}
    return {"if": condition, "then": {"title": f"`{kind.__name__}`", "properties": keys, "additionalProperties": False}}


def _effects_in(data: Any) -> set[str]:
    if isinstance(data, dict) and "does" in data:
        return {data["does"]}
    parts = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return set().union(*map(_effects_in, parts))


def _effects_in_use() -> dict[str, list[str]]:
    """What the built-in actions and programs do. A config may state only these, as the analyses expect no others."""
    folder = TARGET.parent / "catalog"
    files = {
        "actions": [*folder.glob("actions/*.json"), folder / "action_families.json"],
        "programs": [*folder.glob("programs/*.json"), folder / "builtins.json", folder / "cmdlets.json"],
    }
    return {kind: sorted(_effects_in([json.loads(path.read_bytes()) for path in files[kind]])) for kind in files}


def entry_schema() -> Schema:
    classes = effect_classes()
    effect = {
        "title": "an effect",
        "type": "object",
        "required": ["does"],
        "properties": {"does": {"enum": [kind.__name__ for kind in classes]}},
        "allOf": [_effect(kind) for kind in classes],
    }
    draft = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "an entry", "x-effects": _effects_in_use()}
    return {**draft, **_object(Entry, is_closed=True), "definitions": {"effect": effect}}


def main() -> None:
    text = layout(entry_schema()) + "\n"
    if "--check" not in sys.argv:
        TARGET.write_text(text, encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != text:
        sys.exit(f"{TARGET.name} is out of date: run `make docs`")


if __name__ == "__main__":
    main()
