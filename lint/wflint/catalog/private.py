"""The entries that a config adds to the catalog.

The catalog is asked by name from everywhere, often through a cache. So one config's entries are in use at a time,
and taking up another's empties those caches.
"""

import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

# The layers whose cached functions may have asked the catalog.
_ASKING = ("catalog", "project", "static", "scenarios", "effects", "queries", "plan", "api")


class PrivateEntries(NamedTuple):
    """As written, and past `check_catalog`. The names of actions are in lower case."""

    actions: Mapping[str, Any] = {}
    programs: Mapping[str, Any] = {}

    @staticmethod
    def of(written: Mapping[str, Any] | None) -> "PrivateEntries":
        """From the value of `catalog`."""
        actions, programs = ((written or {}).get(key) or {} for key in PrivateEntries._fields)
        return PrivateEntries({name.lower(): entry for name, entry in actions.items()}, programs)


in_use = PrivateEntries()


def use(entries: PrivateEntries) -> None:
    global in_use
    if entries != in_use:
        in_use = entries
        packages = tuple(f"wflint.{layer}." for layer in _ASKING)
        for module in [module for name, module in list(sys.modules.items()) if name.startswith(packages)]:
            for member in list(vars(module).values()):
                if hasattr(member, "cache_clear"):
                    member.cache_clear()
