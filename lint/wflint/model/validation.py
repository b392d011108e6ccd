"""Check a tree against one of our JSON Schemas, and reword the errors for people.

A schema's `title` names the thing in messages ("a job"). `x-message` and `x-help` replace the wording of its errors.
"""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

import wflint_schemas
from wflint.model.quick_check import Check, Compiler
from wflint.source.file import Problem, Span
from wflint.source.nodes import Mapping, Node, Scalar, Sequence
from wflint.wording import code, listing, nearest

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPE_NAMES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "boolean": "true or false",
    "number": "a number",
    "integer": "a whole number",
}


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


def validate(root: Node, schema_name: str) -> list[Problem]:
    """Problems of the kinds 'unknown-key', 'missing-key' and 'invalid-value', in source order."""
    data = to_data(root)
    if quick_check(schema_name)(data):
        return []
    from jsonschema import Draft7Validator

    errors = Draft7Validator(wflint_schemas.schema(schema_name)).iter_errors(data)
    problems = {problem: None for error in errors for problem in _reword(error, root)}
    return sorted(problems, key=lambda problem: (problem.span.start, problem.message))


def _reword(error: "ValidationError", root: Node) -> Iterator[Problem]:
    node, key = root, None
    for part in error.absolute_path:
        if isinstance(node, Mapping):
            key, node, _ = node.entries[str(part)]
        elif isinstance(node, Sequence):
            node = node.items[int(part)]
    schema = error.schema if isinstance(error.schema, dict) else {}
    subject = schema.get("title") or (code(key.text) if key else "the file")
    if error.validator == "additionalProperties" and isinstance(node, Mapping):
        yield from _unknown_keys(node, schema, subject)
        return
    is_item = bool(error.absolute_path) and isinstance(error.absolute_path[-1], int)
    span = _place(node, None if is_item else key)
    if error.validator == "required":
        missing = [name for name in schema["required"] if node.entry(name) is None]
        yield Problem("missing-key", span, f"{subject} lacks {listing(missing)}", schema.get("x-help", "add it"))
        return
    if is_item and "title" not in schema:
        subject = f"an entry of {subject}"
    message, help, replacement = _wrong_value(str(error.validator), schema, node, subject)
    yield Problem("invalid-value", span, schema.get("x-message", message), schema.get("x-help", help), (), replacement)


def _place(node: Node, key: Scalar | None) -> Span:
    """A scalar itself; the key of anything longer or empty."""
    if isinstance(node, Scalar) and node.end > node.start:
        return node.span
    first_key = next((entry.key for entry in node.entries.values()), None) if isinstance(node, Mapping) else None
    return (key or first_key or node).span


def _unknown_keys(node: Mapping, schema: dict[str, Any], subject: str) -> Iterator[Problem]:
    known = schema.get("properties", {})
    for name, entry in node.entries.items():
        if name not in known:
            guess = nearest(name, known.keys() - node.entries.keys())
            help = f"did you mean {code(guess)}?" if guess else f"the keys here are {listing(known, limit=20)}"
            yield Problem("unknown-key", entry.key.span, f"{code(name)} is not a key of {subject}", help, (), guess)


def _wrong_value(keyword: str, schema: dict[str, Any], node: Node, subject: str) -> tuple[str, str, str | None]:
    if isinstance(node, Scalar):
        found = code(node.text) if node.text else "empty"
    else:
        found = "a mapping" if isinstance(node, Mapping) else "a list"
    if keyword in ("enum", "const"):
        values = schema["enum"] if keyword == "enum" else [schema["const"]]
        allowed = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
        guess = nearest(node.text, allowed) if isinstance(node, Scalar) else None
        help = f"did you mean {code(guess)}?" if guess else f"use {listing(allowed, 'or', limit=20)}"
        return f"{subject} cannot be {found}", help, guess
    if keyword == "type":
        names = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
        # Where text is allowed, so is any scalar that GitHub turns into text.
        names = [name for name in names if name in ("object", "array", "string")] if "string" in names else names
        wanted = " or ".join(_TYPE_NAMES[name] for name in names if name in _TYPE_NAMES) or "empty"
        return f"{subject} must be {wanted}, but is {found}", f"make it {wanted}", None
    if keyword == "minimum":
        return f"{subject} must be at least {schema['minimum']}, but is {found}", "raise it", None
    if keyword.startswith("min"):
        return f"{subject} is empty", "fill it in, or remove it", None
    return f"{subject} cannot be {found}", "correct the value", None
