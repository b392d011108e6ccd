"""Lint one target from end to end."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wflint.api import Action, Facts, Severity, Suppression, Workflow
from wflint.engine import baseline, manual
from wflint.engine.checking import Checker, Reported, one_for_each_cause
from wflint.engine.config import Config, load_config
from wflint.engine.diagnostic import Diagnostic, Unanalysed, display_path
from wflint.engine.folding import reported
from wflint.engine.forking import check_all
from wflint.engine.generated import Generated
from wflint.engine.presenting import Presenter
from wflint.engine.registry import PROFILES
from wflint.engine.skipped_files import skipped_files
from wflint.engine.suppressing import Suppressor
from wflint.engine.targets import Target
from wflint.project.change import Since
from wflint.project.gaps import Gap
from wflint.project.repository import Repository
from wflint.source.file import SourceFile

# Values that wait on one another nest deeper than Python's default allows, though within our own budgets.
_RECURSION_LIMIT = 10_000


class Options(NamedTuple):
    """`flags` override the config, under its key names. `siblings` are the other repositories of the run."""

    config: Path | None = None
    flags: Mapping[str, Any] = {}
    siblings: Mapping[str, str] = {}
    jobs: int = 1
    with_all_errors: bool = False  # also run the rules that can refuse a fix, though they are not selected
    since: Since | None = None
    needs_all: bool = False  # under `since`, the findings that are not new are wanted too
    rewrites_baseline: bool = False  # so the file may be missing, or have a merge conflict


class Outcome(NamedTuple):
    """`faults` end the run with exit code 2; `notices` are only said.

    Under `since`, `diagnostics` are what is new or worse and `standing` the rest. With `is_untouched`, no rule ran.
    `added_rules` describes the house and plugin rules, and `named` holds the rules that `--select` asked for.
    `hidden` counts the warnings and notes in generated files. With `wants_notes`, the config asks to see each note.
    """

    root: Path
    file_count: int = 0
    diagnostics: Sequence[Diagnostic] = ()
    faults: Sequence[str] = ()
    notices: Sequence[str] = ()
    usage_error: str | None = None
    fail_on: str = "warning"
    scope: baseline.Scope = baseline.Scope("", frozenset(), frozenset())
    baseline_file: Path | None = None
    parking: baseline.Parking = baseline.Parking()
    fixed: int = 0
    diff: str = ""
    since: Since | None = None
    standing: Sequence[Diagnostic] = ()
    is_untouched: bool = False
    unanalysed: Sequence[Unanalysed] = ()
    hidden: int = 0
    wants_notes: bool = False
    strict_by_area: frozenset[str] = frozenset()
    added_rules: Sequence[manual.Description] = ()
    named: frozenset[str] = frozenset()

    @property
    def fails(self) -> bool:
        if self.fail_on == "never":
            return False
        return any(Severity(each.severity).rank >= Severity(self.fail_on).rank for each in self.diagnostics)


def open_target(target: Target, options: Options, repository: Repository | None = None) -> tuple[Facts, Config]:
    """Raises UsageError for a bad config."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    repository = repository or target.open()
    # Resolving the config imports the rules, which takes about as long as git does to list a large tree.
    with repository.listing_files():
        config = load_config(repository, options.config, options.flags, options.siblings)
    return Facts(repository, config.settings), config


def lint_target(target: Target, options: Options, repository: Repository | None = None) -> Outcome:
    """Raises UsageError for a bad config. A `repository` from an earlier call saves reading its files again."""
    return lint_opened(*open_target(target, options, repository), target, options)


def lint_opened(facts: Facts, config: Config, target: Target, options: Options) -> Outcome:
    """As `lint_target`, with what `open_target` gave."""
    outcome = find_all(facts, config, target, options)
    return as_reported(without_parked(outcome, config, facts.repository, options.rewrites_baseline), config)


def as_reported(outcome: Outcome, config: Config) -> Outcome:
    least, rules = config.min_severity, config.rules
    return outcome._replace(
        diagnostics=reported(outcome.diagnostics, least, rules), standing=reported(outcome.standing, least, rules)
    )


def without_parked(outcome: Outcome, config: Config, repository: Repository, is_rewritten: bool = False) -> Outcome:
    """Raises UsageError for a bad baseline."""
    if config.baseline is None:
        return outcome
    entries = (baseline.read_for_rewriting if is_rewritten else baseline.read_baseline)(config.baseline)
    parking = baseline.park(outcome.diagnostics, entries, outcome.scope, repository, config.rules)
    return outcome._replace(diagnostics=parking.new, parking=parking, baseline_file=config.baseline)


def find_all(
    facts: Facts, config: Config, target: Target, options: Options, only: frozenset[str] | None = None
) -> Outcome:
    """The findings before any baseline. `only` narrows the rules that the config selects."""
    repository = facts.repository
    whole = repository.workflow_paths + repository.action_paths if target.is_whole else []
    if target.is_whole and repository.git_fault:
        # The actions could not be listed, but one that a workflow uses is no stray copy.
        used = facts.calls.used_by(map(repository.definition, whole))
        whole += [each.file.path for each in used if each.file not in facts.calls.foreign]
    paths = list(dict.fromkeys(whole + target.files))
    asked = [repository.definition(path) for path in paths if not config.excludes(repository.relative(path))]
    ids = config.enabled | (config.rules.refusing() if options.with_all_errors else frozenset())
    checker = Checker(facts, map(config.rules.with_id, sorted(ids if only is None else ids & only)))
    try:
        found, faults = _check(checker, asked, target, config, options.jobs)
    finally:
        unreached = facts.calls.remotes.close()
    generated = Generated(repository)
    shown = [
        each
        for each in found
        if config.severities.get(each.rule.id, each.severity) is Severity.ERROR or each.span.file not in generated
    ]

    def may_edit(file: SourceFile) -> bool:
        return (target.is_whole or file.path in paths) and file.undecodable_at is None and file not in generated

    diagnostics = Presenter(facts, config.severities, may_edit, bool(options.since or config.baseline)).present(shown)
    named = None if target.is_whole else frozenset(map(repository.relative, paths))
    scope = baseline.Scope(target.root.name, named, config.enabled, is_complete=not repository.git_fault)
    return Outcome(
        target.root,
        file_count=len(paths),
        diagnostics=diagnostics,
        faults=[*config.faults, *faults],
        notices=[*config.notices, *unreached],
        fail_on=config.fail_on,
        scope=scope,
        unanalysed=_unanalysed(facts, config, target),
        hidden=len(found) - len(shown),
        wants_notes=config.min_severity is Severity.NOTE or config.fail_on == "note",
        strict_by_area=config.strict_by_area,
        added_rules=list(map(manual.description, config.rules.added.values())),
        named=config.rules.expand(name for name in options.flags.get("select", ()) if name not in PROFILES),
    )


def _unanalysed(facts: Facts, config: Config, target: Target) -> list[Unanalysed]:
    repository, gaps = facts.repository, set(facts.gaps)
    if target.is_whole:
        older = set(skipped_files(facts.before)) if facts.before else set()
        gaps |= {gap for gap in skipped_files(facts) if gap not in older and gap.path not in target.files}
    gaps = {gap for gap in gaps if not config.excludes(repository.relative(gap.path))}
    if repository.git_fault:
        gaps.add(Gap(repository.root, 0, f"all that rests on which files are tracked, as {repository.git_fault}"))
    return [Unanalysed(display_path(path), line, what) for path, line, what in sorted(gaps)]


def _check(
    checker: Checker, asked: list[Workflow | Action], target: Target, config: Config, jobs: int
) -> tuple[list[Reported], list[str]]:
    facts = checker.facts
    repository, calls = facts.repository, facts.calls
    # A finding in a caller or a callee may have its evidence in a file that was asked for.
    around = [*([] if target.is_whole else calls.using(asked)), *calls.used_by(asked)]
    facts.linted = list(dict.fromkeys([*asked, *(each for each in around if each.file not in calls.foreign)]))
    facts.cores = jobs
    checker.start_programs()
    results = check_all(checker, list(dict.fromkeys([*asked, *around])), jobs) + checker.await_programs()
    has_crashed = any(result.faults for result in results)

    suppressor = Suppressor(facts.linted, config.peers, config.rules)
    found = [each for each in one_for_each_cause(results) if not suppressor.suppresses(each)]
    about_comments = []
    for definition in asked:
        # A parse error, unknown files, a budget and a crash all leave rules silent that may have had something to say.
        is_complete = (
            definition.document.root is not None and repository.knows_files and not (has_crashed or facts.gaps)
        )
        comments = suppressor.judged(definition.file, config.judged if is_complete else frozenset())
        about_comments.append(checker.run([(Suppression, comments)], definition))
    found += [each for each in one_for_each_cause(about_comments) if not suppressor.suppresses(each)]

    wanted = {definition.file for definition in asked}

    def is_shown(reported: Reported) -> bool:
        path = repository.relative(reported.span.file.path)
        evidence = (label.span.file for label in (*reported.finding.related, *reported.finding.trail))
        return (
            (reported.span.file in wanted or not wanted.isdisjoint(evidence))
            and not config.excludes(path)
            and reported.rule.id not in config.ignored_in(path)
        )

    return list(filter(is_shown, found)), [fault for result in results + about_comments for fault in result.faults]
