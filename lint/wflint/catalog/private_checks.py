"""What can be wrong with the `catalog` of a config."""

import re
from collections.abc import Iterator

from wflint.catalog.entries import UNKNOWN, action_names, built_in_program
from wflint.model.validation import validate
from wflint.source.file import Problem
from wflint.source.nodes import Entry, Mapping, Node, Scalar, entries, items
from wflint.wording import code, did_you_mean, listing, nearest
from wflint_schemas import catalog_names, schema

_NAMES = {
    "actions": (r"[\w.-]+(/[\w.-]+)+", "write `owner/name` or `owner/name/path`, without a ref"),
    "programs": (r"[^\s/\\]+(?<!\.exe)", "write the name that it is run by, without a folder or `.exe`"),
}
_REQUIRED = {"ReadEnv": "names", "ReadFile": "path", "UseLockFile": "names", "WriteFile": "path"}
# The keys whose texts are regular expressions, and those in which one may follow a `~`.
_PATTERNS = ("assertion", "config_table", "on_host", "needs_kernels", "may_have_kernels", "matching")
_CONDITIONS = ("if", "systems_if", "needs_no_token", "at")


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
        yield from _check_command(kind, entry.value, is_subcommand=False)


def _check_command(kind: str, node: Node, is_subcommand: bool) -> Iterator[Problem]:
    """What the schema cannot say of an action, a program or a subcommand."""
    if (like := node.get("like")) and is_subcommand:
        yield _problem(like, "only a whole program can be `like` another", "list the subcommand's `effects` instead")
    if (container := node.get("container")) and not is_subcommand:
        yield _problem(container, "only a subcommand can work on a container", "move it under `commands`")
    if closed := (node.get("upkeep") or node).entry("shut_off"):
        yield _problem(closed.key, "`shut_off` needs a table of the action's releases", "use `forbidden-actions`")
    effects = items(node.get("effects"))
    for effect in effects:
        yield from _check_effect(kind, effect)
    parts = [node, *effects, *items(node.get("prints"))]
    patterns = [*(part.get(key) for part in parts for key in _PATTERNS), node.get("interprets", "option")]
    for pattern in [*patterns, *(each.value for each in entries(node.get("prints_lines")))]:
        yield from _check_pattern(pattern)
    for condition in (part.get(key) for part in parts for key in _CONDITIONS):
        for each in (condition, *items(condition)):
            yield from _check_pattern(each, after="~")
    for command in entries(node.get("commands")):
        yield from _check_command(kind, command.value, is_subcommand=True)


def _check_effect(kind: str, effect: Node) -> Iterator[Problem]:
    does, known = effect.get("does"), schema("catalog")["x-effects"][kind]
    assert isinstance(does, Scalar)
    if does.text not in known:
        help = f"use {listing(known, 'or', limit=len(known))}"
        yield _problem(does, f"wflint cannot follow {code(does.text)} in one of the {kind}", help)
    elif key := _REQUIRED.get(does.text):
        value = effect.get(key)
        if not (value.text if isinstance(value, Scalar) else items(value)):
            yield _problem(does, f"{code(does.text)} lacks {code(key)}", "add it")


def _check_pattern(node: Node | None, after: str = "") -> Iterator[Problem]:
    if isinstance(node, Scalar):
        try:
            re.compile(node.text.partition(after)[2] if after else node.text)
        except (re.error, OverflowError, RecursionError) as error:
            yield _problem(node, f"{code(node.text)} has an invalid regular expression", str(error))


def _check_like(kind: str, entry: Entry, section: Node) -> Iterator[Problem]:
    fold = str.lower if kind == "actions" else str
    likes = {fold(each.key.text): each.value.get("like") for each in entries(section)}
    if not isinstance(like := entry.value.get("like"), Scalar):
        return
    chain = [fold(entry.key.text), fold(like.text)]
    while chain[-1] not in chain[:-1] and isinstance(following := likes.get(chain[-1]), Scalar):
        chain.append(fold(following.text))
    if chain[-1] == chain[0]:
        yield _problem(like, f"{code(entry.key.text)} would be like itself", "remove one `like`")
    elif chain[1] not in likes and not _is_built_in(kind, chain[1]):
        known = [name.replace("+", "/") for name in action_names()] if kind == "actions" else catalog_names(kind)
        guess = nearest(like.text, sorted({*known, *likes} - {chain[0]}))
        help = did_you_mean(guess) if guess else "list its `effects` instead"
        yield _problem(like, f"neither wflint nor this file has an entry for {code(like.text)}", help)


def _is_built_in(kind: str, name: str) -> bool:
    """An action needs an entry of its own, as even a misspelt name may belong to a family."""
    return name.replace("/", "+") in action_names() if kind == "actions" else built_in_program(name) is not UNKNOWN


def _problem(node: Node, message: str, help: str) -> Problem:
    return Problem("invalid-value", node.span, message, help)
