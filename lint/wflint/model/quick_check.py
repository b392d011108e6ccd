"""Compile a JSON Schema into yes/no closures, so that valid files are spared the import of jsonschema.

Only the keywords that our schemas use are known; any other is an error, so the two can never drift apart.
"""

import re
from collections.abc import Callable
from typing import Any

Check = Callable[[Any], bool]

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "null": (type(None),),
    "number": (int, float),
    "integer": (int,),
}
# Annotations, and keywords that are read together with another.
_PASSIVE = frozenset(
    {"$schema", "$comment", "title", "description", "definitions", "then", "else", "additionalProperties"}
)


class Compiler:
    def __init__(self, root: dict[str, Any]) -> None:
        self.root = root
        self.definitions: dict[str, Check] = {}

    def compile(self, schema: dict[str, Any] | bool) -> Check:
        if isinstance(schema, bool):
            return lambda data: schema is True
        if "additionalProperties" in schema:
            schema = {"properties": {}, **schema}
        checks = [self._keyword(name, schema) for name in schema if name not in _PASSIVE and name[:2] != "x-"]
        return checks[0] if len(checks) == 1 else _all_of(checks)

    def _definition(self, reference: str) -> Check:
        name = reference.removeprefix("#/definitions/")
        if name in self.definitions:
            return self.definitions[name]

        def check(data: Any) -> bool:
            if name not in self.definitions:
                self.definitions[name] = self.compile(self.root if name == "#" else self.root["definitions"][name])
            return self.definitions[name](data)

        return check

    def _keyword(self, name: str, schema: dict[str, Any]) -> Check:
        argument = schema[name]
        match name:
            case "$ref":
                return self._definition(argument)
            case "type":
                names = [argument] if isinstance(argument, str) else argument
                types = {kind for type_name in names for kind in _TYPES[type_name]}
                return lambda data: type(data) in types
            case "enum" | "const":
                allowed = argument if name == "enum" else [argument]
                typed = [(type(item), item) for item in allowed]
                return lambda data: (type(data), data) in typed
            case "properties":
                return self._properties(argument, schema.get("additionalProperties", True))
            case "required":
                return lambda data: type(data) is not dict or all(map(data.__contains__, argument))
            case "items" | "propertyNames":
                each, container = self.compile(argument), list if name == "items" else dict
                return lambda data: type(data) is not container or all(map(each, data))
            case "minItems" | "minProperties" | "minLength":
                sized = {"minItems": list, "minProperties": dict, "minLength": str}[name]
                return lambda data: type(data) is not sized or len(data) >= argument
            case "minimum":
                return lambda data: type(data) not in (int, float) or not data < argument
            case "exclusiveMinimum":
                return lambda data: type(data) not in (int, float) or not data <= argument
            case "pattern":
                return lambda data: type(data) is not str or re.search(argument, data) is not None
            case "allOf":
                return _all_of([self.compile(part) for part in argument])
            case "anyOf":
                return _any_of([self.compile(part) for part in argument])
            case "not":
                forbidden = self.compile(argument)
                return lambda data: not forbidden(data)
            case "if":
                test, then, otherwise = (self.compile(schema.get(key, True)) for key in ("if", "then", "else"))
                return lambda data: then(data) if test(data) else otherwise(data)
        raise ValueError(f"the quick check does not know the schema keyword {name!r}")

    def _properties(self, properties: dict[str, Any], additional: Any) -> Check:
        known = {key: self.compile(value) for key, value in properties.items()}
        other = self.compile(additional)

        def check(data: Any) -> bool:
            if type(data) is dict:
                for key, value in data.items():
                    if not known.get(key, other)(value):
                        return False
            return True

        return check


def _any_of(checks: list[Check]) -> Check:
    def check(data: Any) -> bool:
        for each in checks:  # noqa: SIM110 - as below
            if each(data):
                return True
        return False

    return check


def _all_of(checks: list[Check]) -> Check:
    def check(data: Any) -> bool:
        for each in checks:  # noqa: SIM110 - twice as fast as all(), and this runs for every node
            if not each(data):
                return False
        return True

    return check
