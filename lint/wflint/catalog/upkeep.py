"""What someone who depends on an action should know about it."""

from functools import lru_cache
from typing import NotRequired, TypedDict, cast

from wflint.catalog import private
from wflint_schemas import catalog_file, catalog_names


class ShutOffVersions(TypedDict):
    ranges: list[list[str]]  # each from a version up to, but without, another
    since: str
    is_drop_in: NotRequired[bool]


class Upkeep(TypedDict, total=False):
    """The `upkeep` of an action's entry. An action that is `like` another does not share it."""

    source: str  # of `archived` and `shut_off`; the rest is model-written and unchecked
    archived: str  # what to use in its place
    shut_off: ShutOffVersions  # that need a service which GitHub has turned off
    replaceable: str  # by this command
    installs_latest: str  # of a tool, unless this input is given
    discouraged_inputs: dict[str, str]  # with what each does
    alternative_inputs: dict[str, list[str]]  # for one that it declares required, those that do in its place
    reads_undeclared_inputs: bool
    sets_undeclared_outputs: bool  # false where its source was read and shows none, though the table cannot tell


@lru_cache(maxsize=4096)
def upkeep(action: str) -> Upkeep:
    """By `owner/name[/path]` in lower case."""
    file = action.replace("/", "+")
    built_in = catalog_file(f"actions/{file}").get("upkeep", {}) if file in catalog_names("actions") else {}
    return cast(Upkeep, built_in | private.in_use.actions.get(action, {}).get("upkeep", {}))
