"""Find the manifest that a command reads, and tell whether a mismatch with it is sure to matter."""

import posixpath

from wflint.effects.effect import Effect
from wflint.effects.frames import Invocation
from wflint.effects.kinds.code import Opaque, UseProgram
from wflint.effects.kinds.guards import Fallible
from wflint.effects.paths import FilePath
from wflint.effects.resolver import as_written
from wflint.effects.steps import StepRun
from wflint.effects.tracked_files import nearest_file, tracked_file
from wflint.expr.origins import OriginKind
from wflint.model.workflow import Step
from wflint.project.manifests import PythonProject
from wflint.queries.files.changes import END_OF_STEP, file_names
from wflint.queries.files.workspace import Workspace
from wflint.scenarios.runs import JobRun
from wflint.shell.script import Command
from wflint.source.severity import Severity

_KINDS = frozenset({"InstallFolder", "SyncProject", "InstallProject", "UseLockFile", "SetUpPackageManager"})
_KEYS = frozenset({"interprets", "runs_python", "runs_installed"})


def uses_project_files(step: Step) -> bool:
    """A cheap test for `only`: false unless a step may run a script of the repository or install its project."""
    written = as_written(step)
    if written.leads_on or not _KINDS.isdisjoint(written.effects):
        return True
    return any(each.script_file or not _KEYS.isdisjoint(each.entry) for each in written.invocations)


def is_meant_to_work(effect: Fallible) -> bool:
    """A command that is tested may be meant to fail, and CI may never take a branch of a script that it calls."""
    invocation = effect.invocation
    if invocation is None or invocation.is_tested:
        return invocation is None
    if invocation.command.inside("negated") or (invocation.frame.is_in_other_file and not invocation.is_certain):
        return False
    return is_reached(effect) or not ((setting := effect.step.directory_setting) and setting.expressions)


def is_reached(effect: Effect) -> bool:
    """Whether it happens in this scenario. Otherwise an undecided condition may be what keeps wrong values out."""
    return effect.is_certain and (not effect.run.site.is_conditional or effect.run.place.is_sure())


def certainty(effect: Fallible, is_sure: bool = True) -> Severity:
    """An error where the failure of the command fails the job."""
    return Severity.ERROR if is_sure and effect.ends_step_on_failure and not effect.is_tolerated else Severity.WARNING


def may_differ(effect: Effect, folder: FilePath, *names: str) -> bool:
    """Whether the job may have made or changed one of these files before an effect."""
    workspace = Workspace.at(effect)
    paths = filter(None, ((folder / name).in_workspace for name in names))
    if any(each.standing == "supplies" for path in paths for each in workspace.writers(path)):
        return True
    run, invocation = effect.run.job_run, effect.invocation
    if (replaced := run.remember(_first_replacement, _first_replacement, run)) and replaced < effect.order:
        return True
    own = [each.command for each in (invocation, *invocation.frame.callers)] if invocation else []
    touches = (each for name in names for each in run.remember((_touches, name), _touches, run, name))
    return any(order < effect.order and command not in own for order, command in touches)


def _first_replacement(run: JobRun) -> tuple[int, int] | None:
    return next((each.order for each in Opaque.in_job(run) if _brings_other_files(each)), None)


def _brings_other_files(opaque: Opaque) -> bool:
    """A commit that the event names is taken to be much like the files at hand, as it is for a checkout."""
    if "Replace" not in opaque.kinds:
        return False
    refs = [each.value for each in opaque.operands(":")] if opaque.invocation else []
    return not refs or not all(each.from_kind(OriginKind.CONTEXT) for each in refs)


def _touches(run: JobRun, name: str) -> list[tuple[tuple[int, int], Command | None]]:
    """When commands are known to write a file of this name, or mention it and are able to. Unread code has None."""
    touches: list[tuple[tuple[int, int], Command | None]] = []
    for site in UseProgram.sites(run):
        step = StepRun(run, site)
        if site.resolution or step.can_run:
            found = [each for each in step.resolved.invocations if each.words and _may_write(each, name)]
            unread = (frame.text.text for frame in step.resolved.frames if not frame.script)
            is_named = any(name in text and name in file_names(text) for text in unread)
            if (found or is_named) and step.can_run:
                touches += [((site.order, each.index), each.command) for each in found]
                touches += [((site.order, END_OF_STEP), None)] if is_named else []
    return touches


def _may_write(program: Invocation, name: str) -> bool:
    entry, text = program.entry, program.frame.text
    if name in entry.get("rewrites", ()):
        return True
    if name not in text.text or "WriteFile" not in program.opaque_kinds:
        return False
    if program.is_opened or program.role == "test" or "runs_python" in entry or "takes_no_command" in entry:
        return False
    words = [*program.words[1:], *filter(None, [program.command.fed_text])]
    return name in file_names(" ".join(text.source_of(word) for word in words if word is not program.script_file))


def python_project(effect: Effect, folder: FilePath, looks_up: bool = False) -> tuple[FilePath, PythonProject] | None:
    """The one in a folder, or else in the nearest around it. None also where the command may be given another."""
    place = effect.run.place
    if any(effect.variable(name) for name in effect.entry.get("project_variables", ())) or _runs_own_metadata(effect):
        return None
    if looks_up:
        if (found := nearest_file(place, folder, "pyproject.toml")) is None:
            return None
        folder = FilePath(posixpath.dirname(found[0]))
    files = [tracked_file(place, folder / name) for name in ("pyproject.toml", "setup.cfg", "setup.py")]
    return (folder, PythonProject(place.run.dry_run, files[0], files[1], files[2])) if any(files) else None


def _runs_own_metadata(effect: Effect) -> bool:
    """Whether it launches a script that lists its own requirements, and so stands apart from the project."""
    invocation = effect.invocation
    if invocation is None or not invocation.is_opened:
        return False
    launched = effect.run.resolved.invocations[invocation.index + 1]
    if launched.script_file is not launched.words[0]:
        return not launched.name
    file = tracked_file(effect.run.place, effect.given(launched.words[0]).path)
    return file is None or "# /// script" in file.text
