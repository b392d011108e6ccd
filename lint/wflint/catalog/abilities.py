"""What the version of an action that a step uses may do: its written entry, narrowed by what its source shows."""

from functools import lru_cache

from wflint.catalog import entries
from wflint.catalog.entries import OpaqueKind
from wflint.catalog.releases import ANY, Ability, release, releases
from wflint.model.uses import Uses

# An action has a kind only with this ability.
_NEEDS: dict[OpaqueKind, Ability] = {
    "WriteFile": "write",
    "Unpack": "write",
    "Replace": "write",
    "UseDevice": "run",
    "UseToken": "token",
    "Upload": "upload",
}


def _shown(uses: Uses, key: str) -> list[str] | None:
    """None for a version that is not recorded, or whose source does not tell."""
    known = release(uses)
    return None if known is None or ANY in known.words(key) else known.words(key)


def action_kinds(uses: Uses) -> frozenset[OpaqueKind]:
    """What it may do beyond its listed effects."""
    entry = entries.action(uses.name)
    kinds = entries.opaque_kinds(entry, is_action=True)
    if (may := _shown(uses, "may")) is None:
        return kinds
    lacking = {kind for kind, needs in _NEEDS.items() if needs not in may}
    if "run" not in may and _shown(uses, "exports") == []:
        lacking.add("SetEnv")
    return kinds - lacking.difference(entries.written_action(uses.name).get("may", ()))


def action_exports(uses: Uses) -> tuple[str, ...] | None:
    """Globs of the variables that its own code may set for later steps. None if it may set any."""
    written, shown = entries.action(uses.name).get("exports"), _shown(uses, "exports")
    return None if written is None and shown is None else tuple(dict.fromkeys([*(written or ()), *(shown or ())]))


def may_export_through_programs(uses: Uses) -> bool:
    """Whether it starts programs, which could set variables that its source does not name."""
    return "exports" not in entries.action(uses.name) and "run" in (_shown(uses, "may") or ())


def may_prepare_machine(uses: Uses) -> bool:
    """Whether it is unknown, or its source shows that it starts programs, writes files or changes the `PATH`."""
    may = _shown(uses, "may")
    return may is None or not {"run", "write", "path", "checkout"}.isdisjoint(may)


@lru_cache(maxsize=1024)
def may_check_out(action: str) -> bool:
    """Whether it is unknown or some version of it fetches a repository, with no listed effect to say so."""
    if any(each["does"] == "Checkout" for each in entries.action(action).get("effects", ())):
        return False
    known = releases(action).values()
    return not known or any("checkout" in each.words("may") for each in known)
