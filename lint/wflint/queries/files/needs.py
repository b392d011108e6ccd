"""The files and folders of the workspace that a step cannot do without."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from wflint.effects.directories import directory_at, step_directory
from wflint.effects.effect import Effect, Operand
from wflint.effects.kinds.files import Checkout, ReadFile
from wflint.effects.kinds.guards import Fallible
from wflint.effects.kinds.usage import Need
from wflint.effects.paths import WORKSPACE, FilePath, spell
from wflint.effects.resolver import as_written
from wflint.effects.steps import StepRun
from wflint.effects.tracked_files import is_in_own_repository
from wflint.model.text import Text
from wflint.model.workflow import Job, Step
from wflint.project.file_tree import file_tree
from wflint.project.globs import is_glob
from wflint.project.kept import kept
from wflint.queries.files.changes import parents
from wflint.queries.files.checkouts import plain_checkout
from wflint.queries.files.workspace import Lookup, Workspace
from wflint.queries.producers import Producer
from wflint.source.file import Span


class NeededFile:
    """A file that a command or an action reads, at a known place in the workspace.

    `wanted` is its path from there, and `what` is such as 'script'. Commands whose failure is handled have none.
    """

    def __init__(
        self, run: StepRun, effect: Fallible | None, what: str, wanted: str, at: Operand | Effect | Text
    ) -> None:
        self.run = run
        self.what = what
        self.wanted = wanted
        self._at = at
        self.workspace = Workspace.at(effect or run)
        self._effect = effect
        self._read = effect if isinstance(effect, ReadFile) else None

    only = ReadFile.only

    @staticmethod
    def may_be_early(step: Step) -> bool:
        """As `only`, but also false after a checkout that always runs, as in most jobs."""
        first = _first_checkout(step.job)
        is_early = first is None or first.index > step.index or first.condition is not None
        return is_early and (ReadFile.only(step) or Need.only(step))

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> Iterator[Self]:
        for read in () if _tests_for_files(run) else ReadFile.each(run):
            files = read.files
            for file in files if files and (read.is_unguarded if read.is_loose else _must_succeed(read)) else ():
                if (read.invocation is None and not read.applies) or _may_lie_elsewhere(read, file):
                    continue
                is_computed = file.word is not None and file.word.literal is None
                if is_computed and (not read.is_certain or (run.step.condition and not run.place.is_sure())):
                    continue  # the condition may be what keeps the wrong values out
                path = FilePath(file.path.partition("::")[0]).in_workspace
                if path is not None and read.names:
                    names = [posixpath.join(path, name) for name in read.names]
                    path = next((each for each in names if Workspace.at(read).tracks(each)), names[0])
                if path and read.is_inherited:
                    path = _inherited(read, path)
                if path and _is_plain(path) and not (file.word and " " in path):
                    yield cls(run, read, read.what, path, read if read.is_loose else file)

    @property
    def span(self) -> Span:
        """Where it is named."""
        return self._at.span

    @property
    def is_loose(self) -> bool:
        """Whether its program may find it elsewhere or mean no file, so that it shows only the need of a checkout."""
        return self._read is not None and self._read.is_loose

    @property
    def is_fetched(self) -> bool:
        """Whether it is taken from the run's commit, and so needs no checkout."""
        return self._read is not None and self._read.is_fetched

    @property
    def stops_step(self) -> bool:
        """Whether the failure of its command ends the step, which it need not in code that the step calls."""
        effect = self._effect
        return not (effect and effect.invocation and effect.frame.caller) or effect.ends_step_on_failure

    @cached_property
    def lookup(self) -> Lookup:
        """Where it stands in the workspace."""
        return self.workspace.find(self.wanted)

    @property
    def outcome(self) -> str:
        """Ends a sentence that says that it is absent."""
        return f"so the {'step' if self.stops_step else 'command'} fails"

    @property
    def where(self) -> str:
        """Ends a sentence such as "there is no such file"."""
        return "in the repository" if self.is_fetched else self.lookup.where

    def candidates(self) -> Iterator[Producer]:
        job_run, effect = self.run.job_run, self._effect
        tree = file_tree(job_run.dry_run)
        if self._read and self._read.is_fetched:
            if tree.has(self.wanted):
                yield Producer("supplies", self._read.span, self.wanted)
            elif (
                not job_run.dry_run.repository.knows_files
                or tree.is_opaque(self.wanted)
                or not is_in_own_repository(job_run)
            ):
                yield Producer("may")
            elif guess := tree.suggest(self.wanted):
                yield Producer("other", None, guess, "meant")
        elif self.workspace.has_checkout and tree.has(self.wanted) and (site := plain_checkout(job_run)):
            yield Producer("supplies", site.step.span, self.wanted)  # the usual case needs no look at the scenario
        elif self.lookup.is_absent and effect and self._has_other_fault(effect):
            yield Producer("may")
        else:
            base = (effect.directory.in_workspace if effect else None) or ""
            once = self.wanted.removeprefix(f"{base}/")
            if base and once.startswith(f"{base}/") and not self.lookup.found and self.workspace.tracks(once):
                # Its path repeats the directory. What names that folder is then no sign that the file was made.
                yield Producer("other", None, once.removeprefix(f"{base}/"), "meant")
                yield from (each._replace(standing="unseen") for each in [self.lookup.excuse] if each)
                return
            for each in self.lookup.candidates():
                is_guess = each.standing == "other"
                yield each._replace(name=posixpath.relpath(f"/{each.name}", f"/{base}")) if is_guess else each

    @property
    def is_early(self) -> bool:
        """Whether it is absent because nothing at all is checked out."""
        return not self.is_fetched and self.lookup.is_early

    def _has_other_fault(self, effect: Fallible) -> bool:
        """A missing folder is one mistake, however many files are named from it. And cmd is not parsed."""
        if effect.invocation is None:
            base = self._read.base.path if self._read and self._read.base else WORKSPACE
        elif effect.frame.caller is None and self.run.step.run and not (self.run.script or effect.frame.is_powershell):
            return True
        else:
            base = directory_at(effect.flow, effect.invocation.command.start)
        folder = base.in_workspace
        return bool(folder and self.workspace.find(folder).is_absent)


def _inherited(read: ReadFile, path: str) -> str:
    """The nearest file of that name, at or above the path, that may be there. Else the path itself."""
    folder, name = posixpath.split(path)
    places = (posixpath.join(each, name) for each in parents(folder))
    return next((each for each in places if not Workspace.at(read).find(each).is_absent), path)


class NeededFolder(NeededFile):
    """A step's `working-directory`, or a folder that its code changes to."""

    @staticmethod
    def only(step: Step) -> bool:
        if step.run and step.directory_setting:
            return True
        written = as_written(step)
        return written.leads_on or any(frame.script and frame.script.moves for frame in written.frames)

    @classmethod
    def each(cls, run: StepRun, _: object = None) -> Iterator[Self]:
        if _tests_for_files(run):
            return
        setting = run.step.directory_setting if run.step.run else None
        if setting and (path := step_directory(run.place).in_workspace) and _is_plain(path):
            yield cls(run, None, "folder", path, setting)
        for invocation in run.resolved.invocations:
            command = invocation.command
            if command.name in ("cd", "pushd") and len(command.literals) == 1 and command.literals[0] not in ("", "-"):
                move = Fallible(run, {}, invocation)
                target = move.given(command.arguments[0])
                if move.is_certain and _must_succeed(move) and (path := target.path.in_workspace) and _is_plain(path):
                    yield cls(run, move, "folder", path, target)


@kept
def _first_checkout(job: Job) -> Step | None:
    return next((step for step in job.steps if Checkout.__name__ in as_written(step).effects), None)


def _may_lie_elsewhere(read: ReadFile, file: Operand) -> bool:
    """Whether its program also looks for a file in other folders, and one of them may have it."""
    if not (selector := read.entry.get("also_reads_in")):
        return False
    paths = ((each.path / spell(file.value, file.written)).in_workspace for each in read.operands(selector))
    return any(path is None or not Workspace.at(read).find(path).is_absent for path in paths)


def _is_plain(path: str) -> bool:
    return not is_glob(path) and "{" not in path and "@" not in path


def _tests_for_files(run: StepRun) -> bool:
    sites = (run.site, *run.site.callers) if run.site.is_conditional else ()
    return any(each.step.condition and each.step.condition.calls("hashfiles") for each in sites)


def _must_succeed(effect: Fallible) -> bool:
    """A command that is tested may be meant to find nothing, as may a branch of a function or a called script."""
    invocation = effect.invocation
    if invocation is None:
        return True
    is_aside = invocation.frame.is_in_other_file or invocation.command.inside("function")
    return not invocation.is_tested and (invocation.is_certain or not is_aside)
