"""The entry that a step saves in each scenario, to tell which scenarios save under one key and path."""

from collections.abc import Hashable
from typing import NamedTuple

from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.runner_files import SetEnv
from wflint.effects.kinds.transfers import CacheSave, listed_for
from wflint.effects.steps import StepRun
from wflint.expr.origins import OriginKind
from wflint.expr.values import Value, concatenate
from wflint.model.workflow import Step
from wflint.project.file_tree import file_tree
from wflint.project.globs import glob
from wflint.project.project import analysis
from wflint.queries.caches.contents import Contents, asked_folders, contents_at, default_folder_elsewhere
from wflint.queries.caches.entries import Cache, cache_steps, hashed_patterns
from wflint.queries.caches.steps import is_cache, is_save, renewal_of
from wflint.queries.files.workspace import Workspace
from wflint.source.file import Span


class Saving(NamedTuple):
    """Savings with one `entry` overwrite or shut out one another. `span` is where the key is, or would be, written."""

    entry: Hashable
    key: Value
    span: Span
    contents: list[Contents]


Sharers = list[tuple[StepRun, Saving]]


def saves_under_key(step: Step) -> bool:
    """Whether it saves a cache under a key that is the user's, in whole or in part."""
    return is_save(step) or listed_for(step, CacheSave, "key_parts") is not None


@analysis
def sharers(dry_run: DryRun, step: Step) -> dict[Hashable, Sharers]:
    """A step's scenarios by the entry that they save, less those where it saves none or that cannot be told."""
    groups: dict[Hashable, Sharers] = {}
    for run in dry_run.runs(step):
        if found := run.remember("saving", _under_given_key if is_cache(step) else _under_own_key, dry_run, run):
            groups.setdefault(found.entry, []).append((run, found))
    return groups


@analysis
def savers_by_path(dry_run: DryRun) -> dict[str, list[Step]]:
    found: dict[str, list[Step]] = {}
    for steps in cache_steps(dry_run).values():
        for step, path in steps.saves:
            found.setdefault(path, []).append(step)
    return found


def is_transparent(dry_run: DryRun, run: StepRun, key: Value) -> bool:
    """Whether all that a key depends on is in sight: no program's output, and no hash of a file that a step writes."""
    sources = key.from_kind(OriginKind.COMMAND, OriginKind.ACTION_OUTPUT)
    if any(origin.name != "date" for origin in sources) or (key.identity is None and not sources):
        return False
    names = [pattern.rpartition("/")[2] for pattern in hashed_patterns(key)]
    if not names:
        return True
    workspace, tree = Workspace.at(run), file_tree(dry_run)
    if any(workspace.is_mentioned(name) for name in names if "*" not in name):
        return False
    return not dry_run.repository.knows_files or all(
        any(tree.has_match(glob(each)) or workspace.find(each).is_certain for each in origin.name.split("\n"))
        for origin in key.from_kind(OriginKind.FILE_HASH)
    )


def _under_given_key(dry_run: DryRun, run: StepRun) -> Saving | None:
    cache = Cache(run, dry_run)
    key, held = cache.key, cache.contents
    if not cache.saves or all(each.is_portable for each in held):
        return None
    if not is_transparent(dry_run, cache.restore or run, key):
        return None
    paths: list[Hashable] = []
    for line in cache.paths:
        if line.value.text and default_folder_elsewhere(run, line.value.text):
            return None  # it holds nothing on this system
        if line.value.identity is None and not all(asked_folders(line) or [None]):
            return None
        # What is unknown in a path, such as the workspace, differs between systems.
        paths.append(line.value.text or (line.value.identity or line.written, run.job_run.runner.os))
    is_apart = run.job_run.runner.os == "Windows" and not any(
        save.is_for_any_system and save.is_for_any_system.is_on for save in CacheSave.each(run)
    )
    return Saving((cache.store, _identity(run, key), *paths, is_apart), key, cache.key_text.span, held)


def _identity(run: StepRun, key: Value) -> Hashable:
    scope = run.job_run.workflow_run.top if renewal_of(key) == "run" else None
    # Without an identity the key has a date in it, which one step gives alike for all its scenarios.
    return key.identity if key.identity is not None else (key.options, run.step), scope


def _under_own_key(dry_run: DryRun, run: StepRun) -> Saving | None:
    """For an action that makes its own key from some inputs and from what it covers."""
    save = next(iter(CacheSave.each(run)), None)
    if save is None or save.shared_by:
        return None
    key = concatenate([part.value for part in save.key_parts])
    if key.identity is None or not is_transparent(dry_run, run, key):
        return None
    covered: list[Hashable] = []
    job = run.job_run.job
    if save.covers_platform:
        runner = run.job_run.runner
        is_known = runner.os and runner.arch
        covered += [(runner.os, runner.arch) if is_known else tuple(each.identity for each in runner.labels), job]
    if prefixes := tuple(save.covers_env):
        names = {*job.env, *job.workflow.env, *run.step.env, *(each.name or "" for each in SetEnv.before(save))}
        for name in sorted(names):
            if name.startswith(prefixes) and (value := run.env(name)):
                covered.append(value.identity if value.identity is not None else run.job_run.leg)
    span = (run.step.inputs.get(save.key_input) or run.step).span
    return Saving((run.step.action_name, _identity(run, key), *covered), key, span, [contents_at(save.folder)])
