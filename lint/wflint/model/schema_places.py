"""What a JSON Schema allows at one place of a file that is still being written."""

from itertools import product
from typing import Any

import wflint_schemas
from wflint.model.quick_check import Compiler
from wflint.model.validation import to_data
from wflint.source.nodes import KeyPath, Mapping, Node, items

Schema = dict[str, Any]
_Reading = list[Schema]  # schemas that all apply


class SchemaPlace:
    """A step without `run` or `uses` may still become either, so a place has several readings.

    `without` is the key being typed, which says nothing yet about what its mapping is.
    """

    def __init__(self, name: str, root: Node | None, path: KeyPath, without: str = "") -> None:
        self._root: Schema = wflint_schemas.schema(name)
        self._compiler = Compiler(self._root)
        self.node = root
        choices: list[list[Any]] = [[self._root]]
        for part in path:
            choices = [[_below(each, part) for each in reading] for reading in self._fitting(choices, "")]
            self.node = node_at(self.node, (part,))
        self._written = set(self.node.entries) - {without} if isinstance(self.node, Mapping) else set()
        self._readings = self._fitting(choices, without)

    @property
    def definitions(self) -> dict[str, Schema]:
        """What a `$ref` in the whole schema may name."""
        found: dict[str, Schema] = self._root.get("definitions", {})
        return found

    @property
    def keys(self) -> dict[str, Schema]:
        """Those that can be added, each with its schema."""
        found: dict[str, Schema] = {}
        for reading in self._readings:
            for name, schema in (pair for each in reading for pair in each.get("properties", {}).items()):
                if name not in self._written and not any(self._rules_out(each, name) for each in reading):
                    found.setdefault(name, schema if isinstance(schema, dict) else {})
        return found

    @property
    def required(self) -> set[str]:
        """The keys that every reading needs."""
        needed = [{name for each in reading for name in each.get("required", ())} for reading in self._readings]
        return set.intersection(*needed) if needed else set()

    @property
    def values(self) -> list[str]:
        """The enumerated values, as they are written."""
        found: list[Any] = []
        for each in self._schemas:
            found += each.get("enum", [each["const"]] if "const" in each else [])
            found += [True, False] if each.get("type") in ("boolean", ["boolean", "string"]) else []
        return list(dict.fromkeys(str(v).lower() if isinstance(v, bool) else str(v) for v in found if v is not None))

    @property
    def description(self) -> str:
        return next((each["description"] for each in self._schemas if "description" in each), "")

    @property
    def _schemas(self) -> list[Schema]:
        return [each for reading in self._readings for each in reading]

    def _rules_out(self, schema: Schema, name: str) -> bool:
        if name in schema.get("propertyNames", {}).get("not", {}).get("enum", ()):
            return True
        clash = schema.get("not", {})
        return clash.keys() == {"required"} and set(clash["required"]) <= {name, *self._written}

    def _fitting(self, choices: list[list[Any]], without: str) -> list[_Reading]:
        """The readings of the current node that refuse the fewest of its keys."""
        data = to_data(self.node) if self.node else None
        if isinstance(data, dict):
            data.pop(without, None)
        readings = [reading for schemas in choices for reading in self._all_of(schemas, data)]
        written = set(data) if isinstance(data, dict) else set()
        if written:  # a reading without keys only words an error, and must not win because it refuses none
            readings = [each for each in readings if any("properties" in schema for schema in each)] or readings
        refused = [len({key for each in reading for key in written if _refuses(each, key)}) for reading in readings]
        return [reading for reading, count in zip(readings, refused, strict=True) if count == min(refused)]

    def _all_of(self, schemas: list[Any], data: Any) -> list[_Reading]:
        choices = product(*(self._expand(each, data) for each in schemas if isinstance(each, dict)))
        return [[each for reading in choice for each in reading] for choice in choices]

    def _expand(self, schema: Schema, data: Any) -> list[_Reading]:
        parts = list(schema.get("allOf", ()))
        if "$ref" in schema:
            parts.append(self._root["definitions"][schema["$ref"].rpartition("/")[2]])
        branches = [schema.get(name) for name in self._branches(schema["if"], data)] if "if" in schema else [None]
        return [[schema, *rest] for branch in branches for rest in self._all_of([*parts, branch], data)]

    def _branches(self, test: Schema, data: Any) -> list[str]:
        if not isinstance(data, dict):
            return ["then", "else"]
        if self._compiler.compile(test)(data):
            return ["then"]
        wanted = [name for each in (test, *test.get("anyOf", ())) for name in each.get("required", ())]
        return ["then", "else"] if any(name not in data for name in wanted) else ["else"]


def _below(schema: Schema, part: str | int) -> Any:
    if isinstance(part, int):
        return schema.get("items")
    return schema.get("properties", {}).get(part, schema.get("additionalProperties"))


def _refuses(schema: Schema, key: str) -> bool:
    return schema.get("additionalProperties") is False and key not in schema.get("properties", ())


def node_at(node: Node | None, path: KeyPath) -> Node | None:
    for part in path:
        if isinstance(part, int):
            node = next(iter(items(node)[part : part + 1]), None)
        else:
            node = node.get(part) if node else None
    return node
