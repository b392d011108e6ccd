"""Discover the rules, and resolve the names that select them."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

import wflint_rules
from wflint.api import Rule, Severity
from wflint.wording import code, nearest

AREAS = (
    *("syntax", "expression", "condition", "matrix", "needs", "events", "concurrency", "action", "artifact"),
    *("permissions", "secrets", "injection", "pinning", "cache", "timeout", "runner", "gpu", "reusable"),
    *("env", "paths", "shell", "style"),
)
PROFILES = ("default", "strict")


@cache
def all_rules() -> dict[str, Rule]:
    """By id, sorted. A module whose name starts with `_` is no rule."""
    found = []
    for area in AREAS:
        folder = os.path.join(wflint_rules.__path__[0], area)
        for name in os.listdir(folder) if os.path.isdir(folder) else ():
            if name.endswith(".py") and not name.startswith("_"):
                found.append(import_module(f"wflint_rules.{area}.{name[:-3]}").check)
    return {rule.id: rule for rule in sorted(found, key=lambda rule: rule.id)}


@cache
def _selectors() -> dict[str, frozenset[str]]:
    rules = all_rules().values()
    selectors = {area: frozenset(rule.id for rule in rules if rule.id.startswith(f"{area}/")) for area in AREAS}
    return selectors | {name: frozenset([rule.id]) for rule in rules for name in (rule.id, *rule.aliases)}


def selected_by(name: str) -> frozenset[str] | None:
    """The rules that an id, a former id or an area names. None for any other text."""
    return _selectors().get(name)


def in_profile(profile: str) -> frozenset[str]:
    return frozenset(rule.id for rule in all_rules().values() if profile == "strict" or not rule.is_strict)


def refusing() -> frozenset[str]:
    """The default rules whose findings are errors."""
    return frozenset(id for id in in_profile("default") if all_rules()[id].severity is Severity.ERROR)


def expand(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(in_profile(name) if name in PROFILES else _selectors()[name] for name in names))


def probably_meant(name: str) -> str | None:
    same_name = [id for id in all_rules() if id.partition("/")[2] == name.rpartition("/")[2]]
    return same_name[0] if len(same_name) == 1 else nearest(name, _selectors())


def complaint_about(name: str) -> str | None:
    """Why `name` selects nothing, if it does not."""
    if name in PROFILES or selected_by(name) is not None:
        return None
    guess = probably_meant(name)
    hint = f"did you mean {code(guess)}?" if guess else "`wflint rules` lists them"
    return f"{code(name)} is no rule or area; {hint}"
