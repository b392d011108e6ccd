"""The releases of popular actions and reusable workflows, from the tables in `catalog/generated/`."""

import re
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from wflint.catalog.upkeep import upkeep
from wflint.model.uses import Uses
from wflint_schemas import catalog_file, catalog_names

Version = tuple[int, ...]
# `path`: put programs on PATH. `run`: start programs. `write`: write files, perhaps into the workspace.
Ability = Literal["cache", "checkout", "download", "path", "run", "token", "upload", "write"]
ANY = "*"  # in a record: the source does not tell
DROPPED = "!"  # before a word that a release no longer has
SPACE = "~"  # in a name
ABBREVIATED = 12  # the digits by which a commit is looked up


class Release(NamedTuple):
    """One recorded commit. `tag` is its most exact tag; without one, `commit` is abbreviated.

    `entry` holds words by key, as `docs/development.md` lists them.
    """

    tag: str
    commit: str
    entry: dict[str, str]

    def words(self, key: str) -> list[str]:
        return [each.replace(SPACE, " ") for each in self.entry.get(key, "").split()]


@lru_cache(maxsize=4096)
def parse_version(tag: str) -> Version | None:
    """`v4.2.1` as (4, 2, 1), and `v4` as (4,)."""
    match = re.fullmatch(r"[vV]?(\d{1,6}(?:\.\d{1,9}){0,2})", tag, re.ASCII)
    return tuple(map(int, match[1].split("."))) if match else None


@lru_cache(maxsize=4096)
def _table(repository: str) -> dict[str, Any] | None:
    try:
        found: dict[str, Any] = catalog_file("generated/" + repository.replace("/", "+"))
    except OSError:
        return None
    return found


def has_table(repository: str) -> bool:
    """By `owner/name` in lower case."""
    return _table(repository) is not None


def _changed(entry: dict[str, str], change: dict[str, Any]) -> dict[str, str]:
    found = dict(entry)
    for key in change.keys() - {"from"}:
        words = {*entry.get(key, "").split(), *change[key].split()}
        found[key] = " ".join(sorted(each for each in words if each[0] != DROPPED and DROPPED + each not in words))
    return found


@lru_cache(maxsize=4096)
def releases(action: str) -> dict[str, Release]:
    """Of an action or a reusable workflow, by tag and by abbreviated commit. Empty for one that has no table."""
    parts = action.split("/")
    table, path = _table("/".join(parts[:2])), "/".join(parts[2:])
    if table is None:
        return {}
    changes = {each["from"]: each for name, listed in table["paths"].items() if name.lower() == path for each in listed}
    entry: dict[str, str] = {}
    found: dict[str, Release] = {}
    for index, row in enumerate(table["releases"]):
        entry = _changed(entry, changes[index]) if index in changes else entry
        if entry.get("using"):
            commit, *tags = row.split()  # least exact first
            found |= dict.fromkeys((commit[:ABBREVIATED], *tags), Release(tags[-1] if tags else "", commit, entry))
    return found


@lru_cache(maxsize=4096)
def versions(action: str) -> list[tuple[Version, Release]]:
    """Each release with its most exact version, oldest first."""
    tagged = ((parse_version(tag), found) for tag, found in releases(action).items() if tag == found.tag)
    return sorted(((numbers, found) for numbers, found in tagged if numbers), key=lambda pair: pair[0])


@lru_cache(maxsize=4096)
def _line_of(ref: str) -> Version | None:
    """The releases that a moving ref follows: (4,) for `v4`, `v4.x` and `release/v4`."""
    match = re.fullmatch(r"(?:releases?/)?([vV]?\d+(?:\.\d+)?)(?:\.x)?", ref)
    return parse_version(match[1]) if match else None


@lru_cache(maxsize=4096)
def _newest_in(action: str, line: Version) -> tuple[Version, Release] | None:
    return next((pair for pair in reversed(versions(action)) if pair[0][: len(line)] == line), None)


def release(uses: Uses) -> Release | None:
    """What a ref stood for when the table was made. A newer version, or an ordinary branch, is unknown."""
    if not uses.name or uses.is_short_commit:
        return None
    if line := _line_of(uses.ref):
        newest = _newest_in(uses.name, line)
        return newest[1] if newest else releases(uses.name).get(uses.ref)  # `v1` may stand on `v0.1.15`
    return releases(uses.name).get(uses.ref.lower()[:ABBREVIATED] if uses.is_commit else uses.ref)


def version(uses: Uses) -> Version | None:
    """The version that a tag or a known commit stands for, such as (4, 2, 1). None for a branch.

    A moving tag stands for the newest known release under it, or only for its own numbers: `v9` is (9,).
    """
    if uses.is_commit:
        found = release(uses)
        return parse_version(found.tag) if found else None
    if line := _line_of(uses.ref):
        newest = _newest_in(uses.name, line)
        return newest[0] if newest else line
    return parse_version(uses.ref)


def is_moving(uses: Uses) -> bool:
    """Whether the ref is meant to move on: a branch, or a tag such as `v4`. Any other tag still can be moved."""
    return not uses.is_commit and re.match(r"[vV]?\d+\.\d+\.\d+", uses.ref) is None


def may_have_moved(uses: Uses) -> bool:
    """Whether the ref follows the newest releases in the table, so that later ones may differ from its record."""
    line, known = _line_of(uses.ref), versions(uses.name)
    if line is None or not known or "archived" in upkeep(uses.repository):
        return False
    return known[-1][0][: len(line)] == line


def first_on(action: str, runtime: str) -> str | None:
    """The tag of the oldest release from which all run on `runtime`."""
    found = None
    for _, each in reversed(versions(action)):
        if each.entry.get("using") != runtime:
            break
        found = each.tag
    return found


class ShutOff(NamedTuple):
    """`tag` no longer works. `current` is the newest major version, and `is_drop_in` if it needs no other change."""

    tag: str
    since: str
    current: str
    is_drop_in: bool


def shut_off(uses: Uses) -> ShutOff | None:
    """Whether GitHub has turned off the service behind this version."""
    if (closed := upkeep(uses.name).get("shut_off")) and (numbers := version(uses)):
        ranges = ((parse_version(first) or (), parse_version(end) or ()) for first, end in closed["ranges"])
        if any(first <= numbers < end for first, end in ranges):
            known = release(uses) if uses.is_commit else None
            current = f"v{versions(uses.name)[-1][0][0]}"
            return ShutOff(known.tag if known else uses.ref, closed["since"], current, closed.get("is_drop_in", False))
    return None


def tabled_repositories() -> list[str]:
    """Each `owner/name` that has a table. This lists a folder, so ask `has_table` where that will do."""
    return sorted(name.replace("+", "/") for name in catalog_names("generated") if "+" in name)
