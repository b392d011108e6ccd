"""Lay configs over one another, and the flags over them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wflint import disk
from wflint.engine.redaction import without_credentials
from wflint.engine.ruleset import RuleSet

# How many levels of a key's mappings are merged. Below that, the later value replaces the earlier whole.
DEPTHS = {
    "severity": 1,
    "per-file-ignores": 1,
    "runners": 2,
    "timeouts": 1,
    "repositories": 1,
    "rules": 1,
    "catalog": 2,
}


def merged(layers: Iterable[Mapping[str, Any]], rules: RuleSet) -> dict[str, Any]:
    """The weakest comes first. Lists are joined, but for `select`."""
    values: dict[str, Any] = {}
    for layer in layers:
        choose_afresh(values, layer, rules)
        for key, value in layer.items():
            values[key] = _merge(values.get(key), value, DEPTHS.get(key, 0))
    values.pop("extends", None)
    return values


def choose_afresh(values: dict[str, Any], over: Mapping[str, Any], rules: RuleSet) -> None:
    """A `select` or `profile` ends the earlier `select`, and a rule that is selected by id is no longer ignored."""
    if "select" in over or "profile" in over:
        values.pop("select", None)
    if "ignore" in values and (named := rules.expand(name for name in over.get("select", ()) if "/" in name)):
        ignored = ((name, rules.expand([name])) for name in values["ignore"])
        values["ignore"] = [each for name, ids in ignored for each in (sorted(ids - named) if ids & named else [name])]


def _merge(old: Any, new: Any, depth: int) -> Any:
    if isinstance(old, list) and isinstance(new, list):
        return list(dict.fromkeys(old + new))
    if depth and isinstance(old, dict):
        return old | {key: _merge(old.get(key), value, depth - 1) for key, value in (new or {}).items()}
    return new


def clones_in(written: Mapping[str, str], root: Path, siblings: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """The folder of each repository at hand, and a notice for each clone that is not there."""
    clones, notices = dict(siblings), []
    for name, path in written.items():
        folder = os.path.normpath(root / disk.with_home(path))
        if disk.is_folder(folder):
            clones[name.lower()] = folder
        elif name.lower() not in clones:
            remedy = "; clone it, and give the folder" if "://" in path else ""
            notice = f"the config's clone of {name} is not at {path}, so calls to it were not checked{remedy}"
            notices.append(without_credentials(notice))
    return clones, notices
