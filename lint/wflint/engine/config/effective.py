"""The values in force, and what they select."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from wflint.api import Severity
from wflint.engine import registry
from wflint.engine.config.layers import Layer
from wflint.engine.diagnostic import display_path
from wflint.engine.migration import PeerConfig
from wflint.engine.ruleset import RuleSet
from wflint.project.settings import Settings
from wflint.source.file import SourceFile


class Config:
    """`values` has passed the schema. It holds the files' keys with the flags laid over them.

    `chosen` are the `selected` rules less the ignored ones, and `enabled` adds those that are enforced.
    """

    def __init__(
        self,
        values: Mapping[str, Any],
        rules: RuleSet,
        layers: Sequence[Layer],
        peers: PeerConfig,
        mandates: "Sequence[Mandate]" = (),
    ) -> None:
        self.mandates = mandates
        self.values = values
        self.rules = rules
        self.layers = layers
        self.peers = peers
        self.notices: list[str] = []
        self.faults: list[str] = []  # the plugins that failed
        self.baseline = Path(values["baseline"]) if values.get("baseline") else None
        self.settings = Settings(values)
        self.fail_on: str = values.get("fail-on", "warning")
        self.min_severity = Severity(values["min-severity"]) if "min-severity" in values else None
        self.selected = rules.expand(values.get("select") or [values.get("profile", "default")])
        self.chosen = self.selected - rules.expand(values.get("ignore", []))
        self.enabled = self.chosen.union(*(mandate.ids for mandate in mandates))
        # An id beats its area.
        overrides = sorted(values.get("severity", {}).items(), key=lambda item: "/" in item[0])
        self.severities = {id: Severity(level) for name, level in overrides for id in rules.expand([name])}
        self._per_file = {glob: rules.expand(names) for glob, names in values.get("per-file-ignores", {}).items()}

    @property
    def sources(self) -> list[SourceFile]:
        """Each of our config files that was read. One from another repository's revision has a relative path."""
        return [layer.file for layer in self.layers]

    @cached_property
    def strict_by_area(self) -> frozenset[str]:
        """The strict rules that run only because `select` names their area."""
        names = self.values.get("select", [])
        if self.settings.is_strict:
            return frozenset()
        areas = [name for name in names if "/" not in name and name not in registry.PROFILES]
        by_area = self.rules.expand(areas) & self.chosen
        by_area -= self.rules.expand(name for name in names if name not in areas)
        return frozenset(id for id in by_area if self.rules.with_id(id).is_strict)

    @cached_property
    def judged(self) -> frozenset[str]:
        """The rules whose silence means that a suppression is stale: those that ran with all that they need."""
        rules = map(self.rules.with_id, self.enabled)
        return frozenset(rule.id for rule in rules if not rule.needs or self.values.get(rule.needs))

    def excludes(self, path: str) -> bool:
        return any(path_matches(path, glob) for glob in self.values.get("exclude", []))

    def ignored_in(self, path: str) -> frozenset[str]:
        return frozenset().union(*(ids for glob, ids in self._per_file.items() if path_matches(path, glob)))


class Mandate(NamedTuple):
    """What one file's `enforce` binds. `config` is that of the file and its bases alone, with no say for any other."""

    layer: Layer
    config: Config
    ids: frozenset[str]

    @property
    def name(self) -> str:
        return display_path(self.layer.file.path)


def path_matches(path: str, glob: str) -> bool:
    """A glob names a path from the root, a folder above it, or, without `/`, a file's or folder's name anywhere."""
    glob = glob.replace("\\", "/").removeprefix("./").rstrip("/")
    if "/" not in glob:
        return any(fnmatchcase(part, glob) for part in path.split("/"))
    return any(fnmatchcase(path, each + tail) for each in (glob, glob.replace("**/", "")) for tail in ("", "/*"))
