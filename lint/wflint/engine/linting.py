"""Lint one target from end to end."""

import sys
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from wflint.api import Action, Facts, Suppression, Workflow
from wflint.engine import registry
from wflint.engine.checking import Checker, Reported
from wflint.engine.config import Config, load_config
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.presenting import Presenter
from wflint.engine.suppressing import Suppressor
from wflint.engine.targets import Target

# Values that wait on one another nest deeper than Python's default allows, though within our own budgets.
_RECURSION_LIMIT = 10_000


class Options(NamedTuple):
    """`flags` override the config, under its key names."""

    config: Path | None = None
    flags: Mapping[str, Any] = MappingProxyType({})


class Outcome(NamedTuple):
    root: Path
    file_count: int
    diagnostics: list[Diagnostic]
    faults: list[str]
    fail_on: str

    @property
    def fails(self) -> bool:
        failing = {"note": ("note", "warning", "error"), "warning": ("warning", "error"), "error": ("error",)}
        return any(diagnostic.severity in failing.get(self.fail_on, ()) for diagnostic in self.diagnostics)


def open_target(target: Target, options: Options) -> tuple[Facts, Config]:
    """Raises UsageError for a bad config."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    repository = target.open()
    config = load_config(repository, options.config, options.flags)
    return Facts(repository, config.settings), config


def lint_target(target: Target, options: Options) -> Outcome:
    """Raises UsageError for a bad config."""
    facts, config = open_target(target, options)
    repository = facts.repository
    whole = repository.workflow_paths + repository.action_paths if target.is_whole else []
    paths = list(dict.fromkeys(whole + target.files))
    asked = [repository.definition(path) for path in paths if not config.excludes(repository.relative(path))]
    facts.linted = asked if target.is_whole else _with_neighbours(asked, facts)
    checker = Checker(facts, (rule for rule in registry.all_rules().values() if rule.id in config.enabled))
    for definition in facts.linted:
        checker.check(definition)

    suppressor = Suppressor(list(repository.loaded))
    found = [each for each in checker.take() if not suppressor.suppresses(each)]
    for definition in asked:
        # A file that did not parse, a loose one and a crash all leave rules silent that may have had something to say.
        is_complete = definition.document.root is not None and not target.is_loose and not checker.faults
        comments = suppressor.judged(definition.file, config.enabled if is_complete else frozenset())
        checker.run(Suppression, comments, definition)
    found += [each for each in checker.take() if not suppressor.suppresses(each)]

    wanted = {definition.file for definition in asked}

    def is_shown(reported: Reported) -> bool:
        path = repository.relative(reported.span.file.path)
        evidence = (label.span.file for label in (*reported.finding.related, *reported.finding.trail))
        return (
            (reported.span.file in wanted or not wanted.isdisjoint(evidence))
            and not config.excludes(path)
            and reported.rule.id not in config.ignored_in(path)
        )

    diagnostics = Presenter(repository, config.severities).present(filter(is_shown, found))
    return Outcome(target.root, len(paths), diagnostics, checker.faults, config.fail_on)


def _with_neighbours(asked: list[Workflow | Action], facts: Facts) -> list[Workflow | Action]:
    """Add all that calls these files or is called by them, as a finding there may have its evidence here."""
    calls = facts.calls

    def callers(definition: Workflow | Action) -> list[Workflow | Action]:
        if isinstance(definition, Workflow):
            return [job.workflow for job in calls.callers(definition)]
        return [step.job.action or step.job.workflow for step in calls.users(definition)]

    def callees(definition: Workflow | Action) -> list[Workflow | Action]:
        found = [*map(calls.callee, definition.all_jobs), *map(calls.action, definition.steps)]
        return [each for each in found if each is not None]

    found = dict.fromkeys(asked)
    for neighbours in (callers, callees):
        pending, seen = list(asked), set(asked)
        while pending:
            fresh = [each for each in dict.fromkeys(neighbours(pending.pop())) if each not in seen]
            seen.update(fresh)
            pending += fresh
            found |= dict.fromkeys(fresh)
    return list(found)
