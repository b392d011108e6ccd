"""Lint both sides of a change, and keep what is new or worse."""

from collections.abc import Sequence
from contextlib import closing
from copy import copy
from pathlib import Path
from typing import NamedTuple

from wflint.api import Facts
from wflint.engine.cache.entry import Entry, key_of
from wflint.engine.cache.untouched import answers_alike, is_untouched, remember
from wflint.engine.config import Config
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options, Outcome, as_reported, find_all, lint_target, open_target, without_parked
from wflint.engine.matching import Known, new_or_worse, pair_up
from wflint.engine.targets import Target
from wflint.errors import UsageError
from wflint.project.answers import ANY_DELETION
from wflint.project.change import Change
from wflint.project.repository import ACTION_FILES, WORKFLOWS, YAML_SUFFIXES, Repository
from wflint.readings import recording


class Side(NamedTuple):
    facts: Facts
    config: Config


class Judged(NamedTuple):
    """`earlier` has the old side's findings that were looked for, and `mended` counts those that are gone.

    With `is_alike`, the old side gave the same answers to all that was asked of the new one.
    """

    outcome: Outcome
    before: Facts
    after: Facts
    earlier: Sequence[Diagnostic]
    mended: int
    is_alike: bool


def open_change(target: Target, options: Options) -> closing[Change]:
    """Raises UsageError."""
    assert options.since is not None
    if target.is_loose:
        raise UsageError(f"there is no change to judge: {target.files[0].name} is in no repository")
    return closing(Change(target.root, options.since, target.unsaved))


def lint_change(target: Target, options: Options, repository: Repository | None = None) -> Outcome:
    """As `lint_target`, for `options.since`. A `repository` stands for the new side."""
    with recording() as readings, open_change(target, options) as change:
        if repository is not None or target.unsaved:
            return judge(change, target, options, repository).outcome
        last_run = Entry(last_run_key(target, options), options.flags.get("cache", True))
        if not options.needs_all:
            with recording():
                if is_untouched(change, last_run):
                    return untouched(target, options)
        judged = judge(change, target, options)
        if judged.outcome.faults:
            return judged.outcome
        remember(last_run, change, judged.after.repository, readings)
        # The report must not depend on whether the cache knew this beforehand.
        return untouched(target, options) if judged.is_alike and not options.needs_all else judged.outcome


def untouched(target: Target, options: Options) -> Outcome:
    """Of a change that touches nothing that a run reads."""
    return Outcome(target.root, since=options.since, is_untouched=True)


def last_run_key(target: Target, options: Options) -> str:
    """Names the record of the last run that asked for the same, whichever commits it compared."""
    assert options.since is not None
    flags = sorted(item for item in options.flags.items() if item[0] != "fail-on")
    is_in_git = bool(options.since.is_staged or options.since.to)
    asked_for = target.root, target.is_whole, target.files
    return key_of(asked_for, options.config, flags, options.siblings, is_in_git, Path.cwd())  # a flag may be a path


def judge(
    change: Change, target: Target, options: Options, repository: Repository | None = None, counts_mended: bool = False
) -> Judged:
    after = Side(*open_target(target, options, repository or change.after))
    now = after.facts.repository
    if absent := [path for path in target.files if not now.find(now.relative(path))]:
        target = copy(target)
        target.files = [path for path in target.files if path not in absent]
    before = _old_side(change.before(now), target, options, after)
    after.facts.before = before.facts
    outcome = find_all(after.facts, after.config, target, options)
    new, old, mended = outcome.diagnostics, outcome.diagnostics[:0], 0
    if after.config.settings.omits_rules:  # with all rules on, some rule asks for each file whose loss would be found
        now.asked.add(ANY_DELETION)
    is_alike = answers_alike(change, before.facts.repository, now)
    for side in (before, *(_old_side(each, target, options, after) for each in change.merged_in(now))):
        is_same = side is before and is_alike
        earlier = outcome if is_same else _findings(side, after, target, options, None if counts_mended else new)
        pairs = pair_up(list(map(Known.of, earlier.diagnostics)), list(map(Known.of, new)), now, after.config.rules)
        if side is before:
            old, mended = earlier.diagnostics, len(earlier.diagnostics) - len(pairs)
        new = new_or_worse(new, pairs)
        faults = [f"{fault} (before the change)" for fault in earlier.faults if fault not in outcome.faults]
        outcome = outcome._replace(faults=[*outcome.faults, *faults])
    outcome = without_parked(outcome, after.config, now)
    fingerprints = {each.fingerprint for each in outcome.diagnostics}
    reported = [each for each in new if each.fingerprint in fingerprints]
    fingerprints -= {each.fingerprint for each in reported}
    standing = [each for each in outcome.diagnostics if each.fingerprint in fingerprints]
    outcome = outcome._replace(diagnostics=reported, standing=standing, since=options.since)
    return Judged(as_reported(outcome, after.config), before.facts, after.facts, old, mended, is_alike)


def _old_side(repository: Repository, target: Target, options: Options, after: Side) -> Side:
    """Under its own config, unless that is broken, which the change may be mending."""
    try:
        side = Side(*open_target(target, options, repository))
    except UsageError:
        return Side(Facts(repository, after.config.settings), after.config)
    # The sides share their parsed files, and a better description of an action changes no workflow.
    side.facts.settings.catalog = after.facts.settings.catalog
    side.facts.use_catalog()
    return side


def _findings(
    side: Side, after: Side, target: Target, options: Options, to_match: Sequence[Diagnostic] | None
) -> Outcome:
    """Those of an old side. Given `to_match`, only the rules run whose findings could be paired with these."""
    repository, now, rules = side.facts.repository, after.facts.repository, None
    if to_match is not None:
        if not to_match:
            return Outcome(target.root)
        rules = after.config.rules.bearing_on(each.rule for each in to_match)
    if not target.is_whole:
        # A file that was named may have had another name.
        target = copy(target)
        paths = [*repository.workflow_paths, *repository.action_paths]
        gone = [path for path in paths if not now.find(now.relative(path))]
        target.files = [path for path in target.files if repository.find(now.relative(path))] + gone
    return find_all(side.facts, side.config, target, options, rules)


def lint_with_broken_callers(target: Target, options: Options, repository: Repository | None = None) -> Outcome:
    """As `lint_target`, and what is new elsewhere if the commit deletes or renames a workflow or an action."""
    plain = options._replace(since=None)
    outcome = lint_target(target, plain, repository) if target.is_whole or target.files else Outcome(target.root)
    if target.is_whole or target.is_loose:
        return outcome
    whole = Target(target.root)
    whole.is_whole = True
    with open_change(whole, options) as change:
        if not any(edit.entry is None and _is_definition(name) for name, edit in change.edits.items()):
            return outcome
        broken = judge(change, whole, options).outcome
    named = outcome.scope.paths or frozenset()
    shown = {each.fingerprint for each in outcome.diagnostics}
    others = [
        each for each in broken.diagnostics if each.repository_path not in named and each.fingerprint not in shown
    ]
    return outcome._replace(
        diagnostics=[*outcome.diagnostics, *others],
        file_count=outcome.file_count + len({each.path for each in others}),
        faults=[*outcome.faults, *broken.faults],
        fail_on=broken.fail_on,
    )


def _is_definition(name: str) -> bool:
    folder, _, last = name.rpartition("/")
    return last in ACTION_FILES or (folder == WORKFLOWS and last.endswith(YAML_SUFFIXES))
