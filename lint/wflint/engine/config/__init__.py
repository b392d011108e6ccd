"""The config in force for one repository: its files, merged, with the flags laid over them."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from wflint.api import Severity
from wflint.engine import registry
from wflint.engine.config.layers import Layer, problems_of, refuse_broken
from wflint.engine.config.merging import choose_afresh, clones_in, merged
from wflint.engine.config.stack import Stack
from wflint.engine.migration import PeerConfig
from wflint.engine.ruleset import RuleSet
from wflint.project.repository import Repository
from wflint.project.settings import Settings
from wflint.source.file import Problem, SourceFile

CONFIG_FILES = (".github/wflint.yml", ".github/wflint.yaml")


class Config:
    """`values` has passed the schema. It holds the files' keys with the flags laid over them."""

    def __init__(self, values: Mapping[str, Any], rules: RuleSet, layers: Sequence[Layer], peers: PeerConfig) -> None:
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
        select = values.get("select") or [values.get("profile", "default")]
        self.enabled = rules.expand(select) - rules.expand(values.get("ignore", []))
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
        by_area = self.rules.expand(areas) & self.enabled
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


def path_matches(path: str, glob: str) -> bool:
    """A glob names a path from the root, a folder above it, or, without `/`, a file's or folder's name anywhere."""
    glob = glob.replace("\\", "/").removeprefix("./").rstrip("/")
    if "/" not in glob:
        return any(fnmatchcase(part, glob) for part in path.split("/"))
    return any(fnmatchcase(path, each + tail) for each in (glob, glob.replace("**/", "")) for tail in ("", "/*"))


def load_config(
    repository: Repository, given: Path | None, flags: Mapping[str, Any], siblings: Mapping[str, str]
) -> Config:
    """Raises UsageError. `flags` uses the file's key names, and absolute paths."""
    file = SourceFile.read(given) if given else next(filter(None, map(repository.read, CONFIG_FILES)), None)
    stack = Stack(repository, file, None if given else repository, flags, siblings)
    refuse_broken(stack.layers)
    peers, rules = PeerConfig(repository), stack.rules
    values = peers.values | merged((layer.values for layer in stack.layers), rules)
    if "baseline" in values:
        values["baseline"] = str(repository.root / values["baseline"])
    clones, missing = clones_in(
        values.get("repositories", {}) | flags.get("repositories", {}), repository.root, siblings
    )
    values["ignore"] = [*values.get("ignore", []), *peers.disabled]
    choose_afresh(values, flags, rules)
    joined = {"ignore": [*values["ignore"], *flags.get("ignore", [])], "repositories": clones}
    config = Config({**values, **flags, **joined}, rules, stack.layers, peers)
    config.notices = [*([] if file else peers.notices), *stack.notices, *missing]
    config.faults = stack.faults
    return config


def config_problems(
    file: SourceFile, repository: Repository, flags: Mapping[str, Any] = {}, siblings: Mapping[str, str] = {}
) -> list[Problem]:
    """All that is wrong with a config, each at a place in `file`, which may be unsaved.

    A problem in a file that it extends stands at its `extends`, with the real place as related.
    """
    layers = Stack(repository, file, repository, {**flags, "policy": None}, siblings).layers
    extends, problems = layers[-1].entry("extends"), []
    for each in problems_of(layers):
        if extends and each.span.file is not file:
            message = f"in {each.span.file.path.name}, line {each.span.line}: {each.message}"
            each = Problem(each.kind, extends.value.span, message, each.help, (each.span.label("is here"),))
        problems.append(each)
    return problems
