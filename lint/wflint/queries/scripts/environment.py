"""Which environment variables a step can have, in any scenario."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from typing import TypeVar

from wflint.catalog import github
from wflint.catalog.abilities import action_exports, may_check_out, may_export_through_programs
from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.frames import Frame
from wflint.effects.kinds.code import Opaque
from wflint.effects.kinds.runner_files import SetEnv
from wflint.effects.resolver import as_written
from wflint.effects.steps import StepRun
from wflint.model.text import Table
from wflint.model.workflow import Step
from wflint.project.project import analysis
from wflint.queries.producers import Producer
from wflint.scenarios.memo import distinct
from wflint.scenarios.timeline import Site, Timeline
from wflint.shell.script import Command

_E = TypeVar("_E", bound=Effect)


def is_among(name: str, patterns: list[str]) -> bool:
    """For globs in which `*` is the only mark. Most are ruled out without being compiled."""
    if name in patterns:
        return True
    return any(sign in name and fnmatchcase(name, each) for each, sign in _globs(tuple(patterns)))


@lru_cache(maxsize=256)
def _globs(patterns: tuple[str, ...]) -> list[tuple[str, str]]:
    """Those with a `*`, each with its longest literal part."""
    return [(each, max(each.split("*"), key=len)) for each in patterns if "*" in each]


@lru_cache(maxsize=1024)
def is_set_by_machines(name: str) -> bool:
    """Whether some images or shells set it."""
    return is_among(name, github.environment()["set_by_machines"])


def is_built_in(name: str) -> bool:
    """Whether the runner or any machine sets it. Such variables are not in the `env` context."""
    return name in _built_in()


@cache
def _built_in() -> frozenset[str]:
    return frozenset(github.environment()["set_by_runner"] + github.environment()["set_by_every_machine"])


@analysis
def variants(dry_run: DryRun, site: Site) -> list[StepRun]:
    """A run of the step for each body of code that it leads to, whether or not its conditions let it run."""
    job = site.timeline.job
    runs = dry_run.job_runs(job) or [run.header(job) for run in dry_run.workflow_runs(job.workflow)[:1]]
    if not as_written(site.step).leads_on:
        return [StepRun(run, site) for run in runs[:1]]
    found = distinct(runs, lambda run: StepRun(run, site).resolved)
    return list({resolved: StepRun(run, site) for run, resolved in found}.values())


def effects_at(dry_run: DryRun, site: Site, kind: type[_E]) -> list[_E]:
    """Those of one kind that a step has in any scenario."""
    return [each for run in variants(dry_run, site) for each in kind.each(run)] if kind.only(site.step) else []


def exports_unseen(opaque: Opaque) -> bool:
    """Whether it may write to the runner's files in a way that the step's code does not show."""
    if invocation := opaque.invocation:
        is_inline = invocation.inline_code or [word.literal for word in invocation.operands[:1]] == ["-"]
        is_shown = is_inline and invocation.entry.get("interprets", {}).get("language") == "python"
        return "SetEnv" in opaque.kinds and not is_shown and not (invocation.name == "command" and invocation.has("-v"))
    return _may_export_any(opaque) or (opaque.step.uses is not None and may_export_through_programs(opaque.step.uses))


def _exported(action: Opaque) -> tuple[str, ...] | None:
    return action_exports(action.step.uses) if action.step.uses else None


def _may_export_any(opaque: Opaque) -> bool:
    """For an action: by its own code, or by code that it is given."""
    if _exported(opaque) is None:
        return True
    code = (frame.text.text for frame in as_written(opaque.step).frames)
    return any(re.search(r"exportVariable|require\(|import\(|GITHUB_ENV", text) for text in code)


def takes_in_variables(frame: Frame, at: int) -> bool:
    """Whether the code before an offset, or code that led to it, may have set variables that it does not show."""
    if frame.script and any(command.start < at and _takes_in(command) for command in frame.script.commands):
        return True
    callers = ((each, each.frame.script) for each in frame.callers)
    return any(
        _takes_in(other) and other is not each.command
        for each, script in callers
        if script
        for other in script.commands
    )


def _takes_in(command: Command) -> bool:
    if command.name in ("export", "declare", "read"):
        return any(not word.prefix for word in command.arguments)
    is_same_process = command.name.lower().endswith(".ps1")
    return is_same_process or command.name in ("source", ".", "eval", "module") or "activate" in command.literals


def is_assigned_on_way(frame: Frame, name: str) -> bool:
    """Whether the code, the code that led to it or a file that holds either seems to give a variable a value."""
    for each in (frame, *(caller.frame for caller in frame.callers)):
        text = each.text.span.file.text if each.kind == "recipe" else each.text.text
        if name in each.variables or (each.script and name in each.script.bindings):
            return True
        if name in text and re.search(rf"{name}(?<![\w{{]{name}) *[:?+]?=(?!=)", text):
            return True
    return False


class Environment:
    """Of one timeline. Every step that may set a variable is taken to do so, whatever its `if`."""

    def __init__(self, dry_run: DryRun, timeline: Timeline) -> None:
        self._dry_run = dry_run
        self._timeline = timeline

    def tables(self, site: Site) -> list[Table]:
        """The `env` keys that reach a step's process, nearest first."""
        job = self._timeline.job
        shared = [job.env, job.workflow.env, *([job.container.env] if job.container else [])]
        return [*(each.step.env for each in (site, *site.callers)), *shared]

    @cached_property
    def writes(self) -> dict[str | None, SetEnv]:
        """The first write of each name to `GITHUB_ENV`; under None, of a name that cannot be told."""
        found: dict[str | None, SetEnv] = {}
        for site in self._timeline.sites:
            for write in effects_at(self._dry_run, site, SetEnv):
                found.setdefault(write.name, write)
        return found

    def write_before(self, site: Site, name: str | None) -> SetEnv | None:
        write = self.writes.get(name)
        return write if write and write.run.site.order < site.order else None

    def names(self, site: Site) -> list[str]:
        """Those that `env` or an earlier script is seen to set."""
        written = (name for name in self.writes if name and self.write_before(site, name))
        return [*(name for names in self.tables(site) for name in names), *written]

    def setters(self, site: Site, name: str, sees_step_env: bool = True) -> Iterator[Producer]:
        """The `env` keys, earlier scripts and known actions that set a name, or may."""
        for names in self.tables(site)[0 if sees_step_env else 1 :]:
            if name in names or names.is_open:
                yield Producer("supplies", names[name].key_span, name) if name in names else Producer("may")
        if write := self.write_before(site, name):
            yield Producer("supplies", write.span, name, source=write)
        for patterns, action in self._exporters.items():
            if action.run.site.order < site.order and is_among(name, list(patterns)):
                yield Producer("supplies" if name in patterns else "may", action.span, name, source=action)

    @cached_property
    def _actions(self) -> list[Opaque]:
        sites = (site for site in self._timeline.sites if site.step.uses)
        return [each for site in sites for each in effects_at(self._dry_run, site, Opaque) if not each.invocation]

    @cached_property
    def _exporters(self) -> dict[tuple[str, ...], Opaque]:
        return {_exported(each) or (): each for each in reversed(self._actions)}

    @cached_property
    def unknown_actions(self) -> list[Site]:
        """Where an action runs that may set any variable."""
        return [each.run.site for each in self._actions if _may_export_any(each)]

    @cached_property
    def possible_checkouts(self) -> list[Site]:
        """Where an action runs that may check out a repository, though the catalog lists no such effect."""
        unlisted = (each for each in self._actions if "exports" not in each.entry)
        return [each.run.site for each in unlisted if _may_export_any(each) or may_check_out(each.step.action_name)]

    @cached_property
    def _first_unseen(self) -> Opaque | None:
        found = (each for site in self._timeline.sites for each in effects_at(self._dry_run, site, Opaque))
        return next(filter(exports_unseen, found), None)

    def unseen_before(self, site: Site) -> Producer | None:
        """The first program or action that may have set any variable for a step."""
        first = self._first_unseen
        return Producer("unseen", first.span, source=first) if first and first.run.site.order < site.order else None


@analysis
def environment(dry_run: DryRun, timeline: Timeline) -> Environment:
    return Environment(dry_run, timeline)


def own_site(dry_run: DryRun, step: Step) -> Site:
    return dry_run.timeline(step.job).scope.sites[step.index]


def is_provided(dry_run: DryRun, step: Step, name: str) -> bool:
    """Whether the workflow or the runner is seen to set a variable for a step."""
    site = own_site(dry_run, step)
    known = environment(dry_run, site.timeline)
    return (
        is_built_in(name) or any(name in names for names in known.tables(site)) or bool(known.write_before(site, name))
    )
