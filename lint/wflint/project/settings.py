"""The part of the config that tells analyses about a project."""

from collections.abc import Mapping
from typing import Any

from wflint.catalog.private import PrivateEntries


class Settings:
    """`variables` and `secrets` are in lower case, and None where the config does not list them."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.is_strict: bool = config.get("profile") == "strict"
        self.omits_rules = bool(config.get("select") or config.get("ignore"))
        self.runners: dict[str, dict[str, Any]] = {
            pattern.lower(): facts or {} for pattern, facts in config.get("runners", {}).items()
        }
        self.timeouts: dict[str, int] = config.get("timeouts", {})
        self.only_listed_runners: bool = config.get("only-listed-runners", False)
        self.requires_provable_timeouts: bool = config.get("require-provable-timeouts", False)
        self.requires_suppression_reasons: bool = config.get("require-suppression-reasons", False)
        self.catalog = PrivateEntries.of(config.get("catalog"))
        self.variables = _names(config.get("variables"))
        self.secrets = _names(config.get("secrets"))
        self.trusted_actions: list[str] = [pattern.lower() for pattern in config.get("trusted-actions", [])]
        self.allowed_actions = _names(config.get("allowed-actions"))
        self.forbidden_actions = _names(config.get("forbidden-actions")) or frozenset()
        self.shellcheck: bool = config.get("shellcheck", False)
        self.pyflakes: bool = config.get("pyflakes", False)
        self.repositories: dict[str, str] = config.get("repositories", {})  # `owner/name` to a clone's folder
        self.uses_working_trees: bool = config.get("working-trees", False)
        self.is_online: bool = config.get("online", False)
        self.online_seconds: float = config.get("online-timeout", 30)
        self.uses_cache: bool = config.get("cache", True)
        # Globs from another linter's config. They vouch for a label, but are not known to be complete.
        self.known_labels: list[str] = [pattern.lower() for pattern in config.get("known-labels", [])]
        self._accepted = _names(config.get("accept")) or frozenset()

    def accepts(self, name: str) -> bool:
        """Whether the config vouches for a key, event, type, scope, property or label that our data lacks."""
        return name.lower() in self._accepted

    def timeout_cap(self, category: str | None) -> int | None:
        """The minutes allowed on a class of runner. Where proof is required, an unknown one gets the fewest."""
        if category is None and self.requires_provable_timeouts:
            return min(self.timeouts.values(), default=None)
        return self.timeouts.get(category or "")

    @staticmethod
    def accept_hint(name: str) -> str:
        """The help for an unknown name that is no near miss: how to vouch for it."""
        return f"if GitHub added it lately, put `accept: [{name}]` in `.github/wflint.yml`"


def _names(names: list[str] | None) -> frozenset[str] | None:
    return None if names is None else frozenset(name.lower() for name in names)
