"""Load the rules of plugins, and keep whatever goes wrong in one from reaching the rest of the run."""

import inspect
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.metadata import EntryPoint, PathDistribution
from pathlib import Path
from types import ModuleType
from typing import Any

from wflint.api import (
    Action,
    Definition,
    Edit,
    Facts,
    Field,
    Finding,
    Fix,
    Job,
    JobRun,
    Label,
    Rule,
    Severity,
    Span,
    Step,
    StepRun,
    Suppression,
    Workflow,
)
from wflint.engine import registry
from wflint.engine.checking import describe
from wflint.source.file import SourceFile
from wflint.wording import code

_SUBJECTS = (Definition, Workflow, Action, Job, Step, Field, JobRun, StepRun, Suppression)
_ID = re.compile(r"[a-z][a-z0-9-]*/[a-z0-9][a-z0-9-]*")


class PluginError(Exception):
    """The text starts with the plugin's name."""


def load(packages: list[str], group: str) -> tuple[list[Rule], list[str]]:
    """From the packages' metadata folders. Of two rules with one id, the first stays."""
    rules: list[Rule] = []
    faults: list[str] = []
    owners: dict[str, str] = {}
    for folder in map(Path, packages):
        plugin, offered = _rules_of(folder, group, faults)
        for rule in offered:
            if complaint := _complaint_about(rule, owners):
                faults.append(f"plugin {plugin}: the rule {code(str(rule.id))} was not loaded, as {complaint}")
            else:
                owners |= dict.fromkeys((rule.id, *rule.aliases), plugin)
                rules.append(_guarded(rule, plugin))
    return rules, faults


def _rules_of(folder: Path, group: str, faults: list[str]) -> tuple[str, list[Rule]]:
    """A package's name and its rules, each once. An entry point that fails adds to `faults`."""
    package, plugin = PathDistribution(folder), folder.stem.partition("-")[0]
    try:
        plugin, entry_points = package.name or plugin, package.entry_points.select(group=group)
    except Exception as error:
        faults.append(f"plugin {plugin} was not loaded, as its metadata cannot be read: {error}")
        return plugin, []
    rules: dict[int, Rule] = {}
    for entry_point in entry_points:
        try:
            with _contained(plugin):
                rules |= {id(rule): rule for rule in _rules_at(entry_point, plugin)}
        except PluginError as error:
            reason = describe(error).removeprefix(f"{PluginError.__name__}: ")
            faults.append(f"plugin {reason}, so the rules in {code(entry_point.value)} were not loaded")
    return plugin, list(rules.values())


def _rules_at(entry_point: EntryPoint, plugin: str) -> list[Rule]:
    """An entry point names a rule, a list of rules, or a module that has some."""
    loaded = entry_point.load()
    if isinstance(loaded, ModuleType):
        loaded = [each for each in vars(loaded).values() if isinstance(each, Rule)]
    rules = [loaded] if isinstance(loaded, Rule) else loaded
    if not (_are(rules, lambda each: isinstance(each, Rule)) and rules):
        raise PluginError(f"{plugin} offers something that is no `@rule`, list of them or module with one")
    return list(rules)


def _complaint_about(rule: Rule, owners: dict[str, str]) -> str | None:
    if not (_are(rule.aliases, _is_text) and _are(rule.yields_to, _is_text)):
        return "`aliases` and `yields_to` must be tuples of ids"
    for name in (rule.id, *rule.aliases):
        if not (isinstance(name, str) and _ID.fullmatch(name)):
            return "an id is `area/name`, in lower-case letters, digits and hyphens"
        area = name.partition("/")[0]
        if area in (*registry.AREAS, *registry.PROFILES, "policy") or registry.selected_by(name):
            return f"{code(area)} belongs to the built-in rules; give it an area of its own"
        if name in owners:
            return f"plugin {owners[name]} already has {code(name)}"
    if not isinstance(rule.severity, Severity):
        return "its severity is no `Severity`"
    if rule.subject not in _SUBJECTS:
        return "its first parameter is not annotated with a subject, such as `Job` or `StepRun`"
    return None if rule.needs is None or _is_text(rule.needs) else "`needs` must be the name of a setting"


def _guarded(rule: Rule, plugin: str) -> Rule:
    """The same rule, which can only give sound findings or raise PluginError. Its docstring is its manual page."""

    def check(subject: Any, facts: Facts) -> list[Finding]:
        with _contained(plugin):
            found = list(rule.check(subject, facts) or ())
            for each in found:
                if flaw := _flaw_in(each):
                    raise PluginError(f"{plugin} yielded {flaw}")
            return found

    def call(function: Callable[[Any], object], argument: Any) -> bool:
        with _contained(plugin):
            return bool(function(argument))

    check.__module__ = rule.check.__module__
    check.__doc__ = inspect.getdoc(rule.check) or inspect.getdoc(inspect.getmodule(rule.check))
    return rule._replace(
        check=check,
        only=partial(call, rule.only) if rule.only else None,
        starts=partial(call, rule.starts) if rule.starts else None,
    )


@contextmanager
def _contained(plugin: str) -> Iterator[None]:
    """Turn a plugin's errors and exits into PluginError, and move what it prints out of the report."""
    printed = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
    try:
        with redirect_stdout(printed):
            yield
    except (PluginError, KeyboardInterrupt):
        raise
    except BaseException as error:
        text = f"{plugin} raised {type(error).__name__}: {error}"
        raise PluginError(text).with_traceback(error.__traceback__) from error
    finally:
        if not printed.closed and printed.tell():
            printed.seek(0)
            sys.stderr.writelines(f"wflint: plugin {plugin} printed: {line.rstrip()}\n" for line in printed)
            sys.stderr.flush()  # a fork ends without doing so


def _flaw_in(finding: object) -> str | None:
    if type(finding) is not Finding:
        return f"a {code(type(finding).__name__)}, which is no `Finding`"
    hash(finding.key)
    sound = {
        "message": _is_text(finding.message) and bool(finding.message),
        "span": _is_span(finding.span) or _is_label(finding.span),
        "help": _is_text(finding.help),
        "related": _are(finding.related, _is_label),
        "severity": finding.severity is None or isinstance(finding.severity, Severity),
        "fix": finding.fix is None or _is_fix(finding.fix),
        "trail": _are(finding.trail, _is_label),
        "places": type(finding.places) is int and finding.places > 0,
    }
    return next((f"a finding with an invalid {code(name)}" for name, is_sound in sound.items() if not is_sound), None)


def _are(items: Iterable[Any], test: Callable[[Any], bool]) -> bool:
    return isinstance(items, list | tuple) and all(map(test, items))


def _is_text(text: object) -> bool:
    return isinstance(text, str)


def _is_span(span: object) -> bool:
    return (
        isinstance(span, Span)
        and isinstance(span.file, SourceFile)
        and type(span.start) is type(span.end) is int
        and 0 <= span.start <= span.end <= len(span.file.text)
    )


def _is_label(label: object) -> bool:
    return isinstance(label, Label) and _is_span(label.span) and _is_text(label.message)


def _is_fix(fix: object) -> bool:
    return (
        isinstance(fix, Fix)
        and _is_text(fix.title)
        and type(fix.is_safe) is bool
        and bool(fix.edits)
        and _are(fix.edits, lambda edit: isinstance(edit, Edit) and _is_span(edit.span) and _is_text(edit.text))
    )
