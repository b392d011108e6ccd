"""The rules of one config: the built-in ones, and those that plugins and the config add."""

from collections.abc import Iterable
from functools import cached_property

from wflint.api import Rule, Severity, Suppression
from wflint.engine import registry
from wflint.wording import code, nearest

OVERRIDDEN = "policy/overridden"  # the rule that a config has only where something is enforced


class RuleSet:
    """It answers as `registry` does, with the `added` rules. Of two with one id, the later is kept."""

    def __init__(self, added: Iterable[Rule] = ()) -> None:
        self.added = {rule.id: rule for rule in added}
        self._names: dict[str, frozenset[str]] = {}
        for rule in self.added.values():
            for name in (rule.id, rule.id.partition("/")[0], *rule.aliases):
                self._names[name] = self._names.get(name, frozenset()) | {rule.id}

    def with_id(self, id: str) -> Rule:
        return self.added.get(id) or registry.rule_with_id(id)

    @cached_property
    def all(self) -> dict[str, Rule]:
        """By id, sorted."""
        return dict(sorted((registry.all_rules() | self.added).items()))

    def selected_by(self, name: str) -> frozenset[str] | None:
        """The rules that an id, a former id or an area names. None for any other text."""
        added = self._names.get(name)
        if added is None or name in registry.AREAS:
            built_in = registry.selected_by(name)
            return built_in | added if built_in and added else built_in
        return added

    def in_profile(self, profile: str) -> frozenset[str]:
        added = (rule.id for rule in self.added.values() if profile == "strict" or not rule.is_strict)
        return registry.in_profile(profile).union(added)

    def refusing(self) -> frozenset[str]:
        """The default rules that can refuse a fix."""
        added = (rule.id for rule in self.added.values() if rule.severity is Severity.ERROR and not rule.is_strict)
        return registry.refusing().union(added)

    def bearing_on(self, ids: Iterable[str]) -> frozenset[str] | None:
        """The rules that must run to find what these find, or what hid it. None stands for all."""
        rules = list(map(self.with_id, set(ids)))
        # Whether a suppression is stale, or a setting hides something, depends on every other rule.
        if any(rule.subject is Suppression or rule.id == OVERRIDDEN for rule in rules):
            return None
        return frozenset(id for rule in rules for id in (rule.id, *rule.yields_to))

    def expand(self, names: Iterable[str]) -> frozenset[str]:
        """The ids that these profiles, areas and ids select."""
        return frozenset().union(
            *(self.in_profile(name) if name in registry.PROFILES else self.selected_by(name) or () for name in names)
        )

    def probably_meant(self, name: str) -> str | None:
        same_name = [id for id in self.added if id.partition("/")[2] == name.rpartition("/")[2]]
        guesses = filter(None, [registry.probably_meant(name), *same_name[:1], nearest(name, self._names)])
        found = list(dict.fromkeys(guesses))
        return nearest(name, found) or next(iter(found), None)

    def complaint_about(self, name: str) -> str | None:
        """Why `name` selects nothing, if it does not."""
        if name in registry.PROFILES or self.selected_by(name) is not None:
            return None
        if name in (OVERRIDDEN, "policy"):
            return f"{code(OVERRIDDEN)} comes with `enforce`, and cannot be chosen; `wflint explain {name}` tells of it"
        guess = self.probably_meant(name)
        hint = f"did you mean {code(guess)}?" if guess else "`wflint rules` lists them"
        return f"{code(name)} is no rule or area; {hint}"
