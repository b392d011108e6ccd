"""What the steps of one job run may do to the files of its workspace, and when each is first done."""

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wflint.catalog.entries import OpaqueKind
from wflint.catalog.workspace import workspace_words
from wflint.effects.effect import Effect
from wflint.effects.frames import Invocation
from wflint.effects.kinds.code import Opaque
from wflint.effects.kinds.files import Checkout, WriteFile
from wflint.effects.kinds.transfers import CacheRestore, Download
from wflint.effects.paths import WORKSPACE, FilePath, spell
from wflint.effects.resolved import Resolved
from wflint.effects.steps import steps_of
from wflint.model.text import Text
from wflint.model.workflow import Step
from wflint.project.globs import glob, pattern_lines
from wflint.project.project import Project, analysis
from wflint.scenarios.runs import JobRun
from wflint.scenarios.timeline import Site
from wflint.source.file import Span

END_OF_STEP = sys.maxsize  # what a step's action does is not done before its own commands
_LEVELS: tuple[OpaqueKind, ...] = ("WriteFile", "Unpack", "Replace")
_ELSEWHERE = r"/(?!<|.*work|__w)|/<(?:runner|github)\.(?!workspace|action_path|event\.|ref|head|repo)"


class Change(NamedTuple):
    """`order` is as an effect's. `maker` is the command, the action's step or the input that makes it."""

    order: tuple[int, int]
    maker: Invocation | Step | Text

    @staticmethod
    def of(effect: Effect) -> "Change":
        if effect.invocation:
            return Change(effect.order, effect.invocation)
        return Change((effect.run.site.order, END_OF_STEP), effect.step)

    @property
    def span(self) -> Span:
        return self.maker.span

    @property
    def invocation(self) -> Invocation | None:
        return self.maker if isinstance(self.maker, Invocation) else None


class Changes:
    """The first change of each sort. Paths are from the workspace.

    `written` is by the file or folder that is filled, and `holding` by each folder around such a one. `unplaced` is as
    `unnamed_changes`, but only for writes to paths that are not known.
    """

    def __init__(self, run: JobRun) -> None:
        self.unplaced: dict[str, Change] = {}
        self.written: dict[str, Change] = {}
        self.holding: dict[str, Change] = {}
        for write in WriteFile.in_job(run):
            key = _targets, write.invocation, id(write.listed)
            for path in write.run.remember(key, list[FilePath], _targets(write)):
                self._add(path, Change.of(write), "Replace" if write.sources else "Unpack")
        transfers: list[Download | CacheRestore] = [*Download.in_job(run), *CacheRestore.in_job(run)]
        for transfer in (each for each in transfers if "path" in each.listed):
            lines = pattern_lines(spell(transfer.path.value)) if transfer.path else []
            for line in lines or ["."]:
                self._add(transfer.directory / line, Change.of(transfer), "Replace")

    def _add(self, path: FilePath, change: Change, if_unknown: OpaqueKind) -> None:
        known = path[len(WORKSPACE) + 1 :] if path.is_within(WORKSPACE) else ""
        folder = glob(re.sub("[<{$%]", "*", known)).folder if known else ""
        if folder or path == WORKSPACE:
            _keep_first(self.written, [folder], change)
            _keep_first(self.holding, parents(folder)[1:], change)
        elif path.is_within(WORKSPACE) or not re.match(_ELSEWHERE, path):
            _keep_first(self.unplaced, _up_to(if_unknown), change)


def changes(run: JobRun) -> Changes:
    return run.remember(Changes, Changes, run)


def unnamed_changes(run: JobRun) -> dict[str, Change]:
    """The first by the most that is done to files which the job does not name, each kind including the lesser ones."""
    found: dict[str, Change] = {}
    for opaque in Opaque.in_job(run):
        if "Replace" in found and found["Replace"].order < opaque.order:
            break
        kinds = opaque.kinds | {"Unpack"} if _seems_to_unpack(opaque) else opaque.kinds
        if level := next((each for each in reversed(_LEVELS) if each in kinds), None):
            _keep_first(found, _up_to(level), Change.of(opaque))
    for kind, change in changes(run).unplaced.items():
        _keep_first(found, [kind], change)
    return found


def parents(path: str) -> list[str]:
    """The path and each folder around it, down to the workspace."""
    names = path.split("/") if path else []
    return ["/".join(names[:count]) for count in range(len(names), -1, -1)]


def _up_to(level: OpaqueKind) -> tuple[OpaqueKind, ...]:
    return _LEVELS[: _LEVELS.index(level) + 1]


def _keep_first(firsts: dict[str, Change], keys: Iterable[str], change: Change) -> None:
    for key in keys:
        if key not in firsts or change.order < firsts[key].order:
            firsts[key] = change


def _seems_to_unpack(opaque: Opaque) -> bool:
    words = opaque.invocation.words[1:4] if opaque.invocation and "WriteFile" in opaque.kinds else []
    return any(word.literal in workspace_words()["unpacking_words"] for word in words)


def _targets(write: WriteFile) -> Iterator[FilePath]:
    for target in write.path:
        if "GITHUB_WORKSPACE" in target.written or not re.fullmatch(r'"?\$\{?GITHUB_\w+\}?"?', target.written):
            yield target.path
    yield from (write.directory / posixpath.basename(spell(url.value)) for url in write.named_after)


def file_names(text: str) -> list[str]:
    """The stretches of a text that could be the name of a file."""
    return re.findall(r"[\w.+-]+", text)


def mentions(run: JobRun, name: str) -> list[Change]:
    """The commands and inputs that have one such name, and so may have written the file."""
    texts = run.remember(_texts, _texts, run)
    return [change for text, change in texts if name in text and name in file_names(text)]


def _texts(run: JobRun) -> list[tuple[str, Change]]:
    found = []
    for each in steps_of(run):
        found += _command_texts(run.dry_run, each.site, each.resolved)
        if each.step.run or not Checkout.each(each):
            found += _other_texts(run.dry_run, each.site, each.resolved)
    return found


@analysis
def _command_texts(_: Project, site: Site, resolved: Resolved) -> list[tuple[str, Change]]:
    found = []
    last = {(each.frame, each.command): each for each in resolved.invocations}
    for (frame, command), invocation in last.items():
        if command.name not in ("cd", "pushd"):
            text = frame.text.source_of(command)
            if command.redirects or command.blocks:
                words = [each.word for each in command.redirects]
                words += (word for block in command.blocks if block.kind == "loop" for word in block.words)
                text = " ".join([text, *map(frame.text.source_of, words)])
            found.append((text, Change((site.order, invocation.index), invocation)))
    return found


@analysis
def _other_texts(_: Project, site: Site, resolved: Resolved) -> list[tuple[str, Change]]:
    # What a key hashes is read, not written.
    texts = [text for text in (*site.step.inputs.values(), *site.step.env.values()) if not text.calls("hashfiles")]
    texts += [frame.text for frame in resolved.frames if frame.script is None]
    return [(text.text, Change((site.order, END_OF_STEP), text)) for text in texts]
