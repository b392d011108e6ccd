"""What can be wrong with the `catalog` of a config."""

import re
from collections.abc import Iterator

from wflint.catalog.entries import UNKNOWN, action_names, built_in_action, built_in_program
from wflint.model.validation import validate
from wflint.source.file import Problem
from wflint.source.nodes import Entry, Mapping, Node, Scalar, entries
from wflint.wording import code, did_you_mean, nearest
from wflint_schemas import catalog_names

_NAMES = {
    "actions": (r"[\w.-]+(/[\w.-]+)+", "write `owner/name` or `owner/name/path`, without a ref"),
    "programs": (r"[^\s/\\]+(?<!\.exe)", "write the name that it is run by, without a folder or `.exe`"),
}


def check_catalog(node: Node) -> list[Problem]:
    """Of the value of `catalog`, in source order. Whatever is no mapping of mappings is left to the config's schema."""
    found = [
        problem
        for kind in _NAMES
        if (section := node.get(kind)) is not None
        for entry in entries(section)
        for problem in _check_entry(kind, entry, section)
    ]
    return sorted(found, key=lambda problem: problem.span.start)


def _check_entry(kind: str, entry: Entry, section: Node) -> Iterator[Problem]:
    name, (pattern, help) = entry.key.text, _NAMES[kind]
    if not re.fullmatch(pattern, name):
        yield _problem(entry.key, f"{code(name)} cannot name one of the {kind}", help)
    elif not isinstance(entry.value, Mapping):
        yield _problem(entry.key, f"the entry for {code(name)} must be a mapping", "write `{}` for an empty one")
    elif problems := validate(entry.value, "catalog"):
        yield from problems
    else:
        yield from _check_like(kind, entry, section)


def _check_like(kind: str, entry: Entry, section: Node) -> Iterator[Problem]:
    fold = str.lower if kind == "actions" else str
    likes = {fold(each.key.text): each.value.get("like") for each in entries(section)}
    if not isinstance(like := entry.value.get("like"), Scalar):
        return
    chain = [fold(entry.key.text), fold(like.text)]
    while chain[-1] not in chain[:-1] and isinstance(following := likes.get(chain[-1]), Scalar):
        chain.append(fold(following.text))
    built_in = built_in_action if kind == "actions" else built_in_program
    if chain[-1] == chain[0]:
        yield _problem(like, f"{code(entry.key.text)} would be like itself", "remove one `like`")
    elif chain[1] not in likes and built_in(chain[1]) is UNKNOWN:
        known = [name.replace("+", "/") for name in action_names()] if kind == "actions" else catalog_names(kind)
        guess = nearest(like.text, sorted({*known, *likes} - {chain[0]}))
        help = did_you_mean(guess) if guess else "list its `effects` instead"
        yield _problem(like, f"neither wflint nor this file has an entry for {code(like.text)}", help)


def _problem(node: Node, message: str, help: str) -> Problem:
    return Problem("invalid-value", node.span, message, help)
