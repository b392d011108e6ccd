"""Check a tree against one of our JSON Schemas. jsonschema is imported only once something is wrong."""

from collections.abc import Callable
from functools import cache
from typing import Any

import wflint_schemas
from wflint.lean import NamedTuple
from wflint.model.quick_check import Check, Compiler
from wflint.source.file import Problem
from wflint.source.nodes import Mapping, Node, Scalar, Sequence


class Novelties(NamedTuple):
    """Which unknown names the user vouches for, and the help that says how to vouch for one."""

    accepts: Callable[[str], bool]
    hint: Callable[[str], str]


def to_data(node: Node) -> Any:
    if isinstance(node, Mapping):
        return {name: to_data(entry.value) for name, entry in node.entries.items()}
    if isinstance(node, Sequence):
        return [to_data(item) for item in node.items]
    assert isinstance(node, Scalar)
    return int(node.value) if isinstance(node.value, float) and node.value.is_integer() else node.value


@cache
def quick_check(schema_name: str) -> Check:
    schema = wflint_schemas.schema(schema_name)
    return Compiler(schema).compile(schema)


def validate(root: Node, schema_name: str, novelties: Novelties | None = None) -> list[Problem]:
    """Problems of the kinds 'unknown-key', 'missing-key', 'conflicting-keys' and 'invalid-value', in source order."""
    data = to_data(root)
    if quick_check(schema_name)(data):
        return []
    from wflint.model.schema_errors import explain

    problems = dict.fromkeys(explain(root, data, schema_name, novelties))
    return sorted(problems, key=lambda problem: (problem.span.start, problem.message))
