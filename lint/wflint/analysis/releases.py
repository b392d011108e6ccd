"""The releases of popular actions, from the tables in `data/actions/`."""

import re
from functools import cache
from typing import Any, NamedTuple

from wflint.model.uses import Uses
from wflint_schemas import table

Version = tuple[int, ...]


class Release(NamedTuple):
    """One tagged commit. `tag` is its most exact tag, and `entry` its interface as the table has it."""

    tag: str
    commit: str
    entry: dict[str, Any]


def parse_version(tag: str) -> Version | None:
    """`v4.2.1` as (4, 2, 1), and `v4` as (4,)."""
    match = re.fullmatch(r"[vV]?(\d{1,6}(?:\.\d{1,9}){0,2})", tag, re.ASCII)
    return tuple(map(int, match[1].split("."))) if match else None


def table_name(action: str) -> str:
    return "actions/" + action.replace("/", "+")


@cache
def releases(action: str) -> dict[str, Release]:
    """An action's releases by tag and by commit. Empty for one that has no table."""
    try:
        entries = table(table_name(action))["interfaces"] if re.fullmatch(r"[\w./-]+", action) else []
    except OSError:
        return {}
    found: dict[str, Release] = {}
    for entry in entries:
        for commit, names in entry["commits"].items():
            tags = names.split()  # least exact first
            found |= dict.fromkeys((commit, *tags), Release(tags[-1], commit, entry))
    return found


def release(uses: Uses) -> Release | None:
    """What a tag or commit stood for when the table was made. A newer one, or a branch, is unknown."""
    return releases(uses.name).get(uses.ref.lower() if uses.is_commit else uses.ref) if uses.name else None


@cache
def versions(action: str) -> list[tuple[Version, Release]]:
    """Every tag that is a version, oldest first."""
    tagged = ((parse_version(tag), found) for tag, found in releases(action).items())
    return sorted(((numbers, found) for numbers, found in tagged if numbers), key=lambda pair: pair[0])


def version(uses: Uses) -> Version | None:
    """The version that a tag or a known commit stands for, such as (4, 2, 1). None for a branch.

    A moving tag stands for the newest known release under it, or only for its own numbers: `v9` is (9,).
    """
    if uses.is_commit:
        found = release(uses)
        return parse_version(found.tag) if found else None
    written = parse_version(uses.ref)
    if written is None or len(written) == 3:
        return written
    return max((numbers for numbers, _ in versions(uses.name) if numbers[: len(written)] == written), default=written)


def is_moving(uses: Uses) -> bool:
    """Whether the ref is meant to move on: a branch, or a tag such as `v4`. Any other tag still can be moved."""
    return not uses.is_commit and re.match(r"[vV]?\d+\.\d+\.\d+", uses.ref) is None
