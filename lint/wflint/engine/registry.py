"""Discover the rules, and resolve the names that select them."""

import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

import wflint_rules
from wflint.api import Rule, Severity
from wflint.importing import Loader
from wflint.wording import code, nearest

AREAS = (
    *("syntax", "expression", "condition", "matrix", "needs", "events", "concurrency", "action", "artifact"),
    *("permissions", "secrets", "injection", "pinning", "cache", "timeout", "runner", "gpu", "reusable"),
    *("env", "paths", "shell", "style", "change"),
)
PROFILES = ("default", "strict")
INTERFACE_AREAS = ("action/", "reusable/")  # their rules hold what is passed against what is declared

_loaded: dict[str, Rule] = {}


@cache
def _ids_by_area() -> dict[str, frozenset[str]]:
    """From the names of the files, so that only the rules which run are imported. `_name.py` is no rule."""
    found = {}
    for area in AREAS:
        folder = os.path.join(wflint_rules.__path__[0], area)
        names = os.listdir(folder) if os.path.isdir(folder) else ()
        found[area] = frozenset(
            f"{area}/{name[:-3].replace('_', '-')}" for name in names if name.endswith(".py") and name[0] != "_"
        )
    return found


def rule_with_id(id: str) -> Rule:
    if id not in _loaded:
        area, _, name = id.partition("/")
        rule = _module(f"wflint_rules.{area}", name.replace("-", "_")).check
        if rule.id != id:
            raise ValueError(f"the module of the rule {id} defines {rule.id}")
        _loaded[id] = rule
    return _loaded[id]


def _module(package: str, name: str) -> ModuleType:
    """As `import_module`, without the search and the locks that are a third of what a small module costs."""
    full_name = f"{package}.{name}"
    if full_name not in sys.modules:
        parent = sys.modules.get(package) or import_module(package)
        module = ModuleType(full_name)
        loader = Loader(full_name, parent.__path__[0])
        module.__file__ = loader.path
        loader.exec_module(module)
        sys.modules[full_name] = module
        setattr(parent, name, module)
    return sys.modules[full_name]


@cache
def all_rules() -> dict[str, Rule]:
    """By id, sorted."""
    for id in sorted(frozenset().union(*_ids_by_area().values())):
        rule_with_id(id)
        _loaded[id] = _loaded.pop(id)
    return _loaded


@cache
def _former_ids() -> dict[str, frozenset[str]]:
    return {name: frozenset([rule.id]) for rule in all_rules().values() for name in rule.aliases}


def selected_by(name: str) -> frozenset[str] | None:
    """The rules that an id, a former id or an area names. None for any other text."""
    in_area = _ids_by_area().get(name.partition("/")[0], frozenset())
    return in_area if name in AREAS else frozenset([name]) if name in in_area else _former_ids().get(name)


def in_profile(profile: str) -> frozenset[str]:
    return frozenset(rule.id for rule in all_rules().values() if profile == "strict" or not rule.is_strict)


def refusing() -> frozenset[str]:
    """The default rules that can refuse a fix: those that give errors, and those that check interfaces."""
    rules = map(rule_with_id, in_profile("default"))
    return frozenset(
        rule.id for rule in rules if rule.severity is Severity.ERROR or rule.id.startswith(INTERFACE_AREAS)
    )


def expand(names: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*(in_profile(name) if name in PROFILES else selected_by(name) or () for name in names))


def probably_meant(name: str) -> str | None:
    same_name = [id for id in all_rules() if id.partition("/")[2] == name.rpartition("/")[2]]
    return same_name[0] if len(same_name) == 1 else nearest(name, [*AREAS, *all_rules(), *_former_ids()])


def complaint_about(name: str) -> str | None:
    """Why `name` selects nothing, if it does not."""
    if name in PROFILES or selected_by(name) is not None:
        return None
    guess = probably_meant(name)
    hint = f"did you mean {code(guess)}?" if guess else "`wflint rules` lists them"
    return f"{code(name)} is no rule or area; {hint}"
