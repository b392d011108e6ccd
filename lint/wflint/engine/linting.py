"""Lint one target from end to end."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wflint.api import Facts, Severity
from wflint.engine import baseline, manual
from wflint.engine.config import Config, load_config
from wflint.engine.diagnostic import Diagnostic, Unanalysed, display_path
from wflint.engine.examining import Examination
from wflint.engine.folding import reported
from wflint.engine.registry import PROFILES
from wflint.engine.skipped_files import skipped_files
from wflint.engine.targets import Target
from wflint.project.change import Since
from wflint.project.gaps import Gap
from wflint.project.repository import Repository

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
        if any(each.must_fail for each in self.diagnostics):
            return True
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
    diagnostics = parking.new
    if config.mandates:
        from wflint.engine.unparking import without_enforced

        diagnostics, parking = without_enforced(parking, config.baseline)
    return outcome._replace(diagnostics=diagnostics, parking=parking, baseline_file=config.baseline)


def find_all(
    facts: Facts, config: Config, target: Target, options: Options, only: frozenset[str] | None = None
) -> Outcome:
    """The findings before any baseline. `only` narrows the rules that the config selects."""
    repository, with_traits = facts.repository, bool(options.since or config.baseline)
    ids = config.enabled | (config.rules.refusing() if options.with_all_errors else frozenset())
    examination = Examination(facts, config, target, ids if only is None else ids & only, options.jobs)
    found = list(filter(examination.covered_by(config), examination.unsuppressed))
    hidden = list(filter(examination.is_hidden_as_generated, found))
    shown = [each for each in found if not examination.is_hidden_as_generated(each)] if hidden else found
    diagnostics = examination.present(shown, config.severities, with_traits)
    paths, faults, unreached = examination.paths, examination.faults, examination.unreached
    if config.mandates:
        from wflint.engine.enforcing import Enforcer

        enforcer = Enforcer(examination, only, with_traits)
        diagnostics = enforcer.enforce(diagnostics)
        faults, unreached = list(dict.fromkeys(faults + enforcer.faults)), unreached + enforcer.notices
        hidden = [each for each in hidden if not any(each.rule.id in mandate.ids for mandate in config.mandates)]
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
        hidden=len(hidden),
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
    configs = [config, *(mandate.config for mandate in config.mandates)]
    gaps = {gap for gap in gaps if not all(each.excludes(repository.relative(gap.path)) for each in configs)}
    if repository.git_fault:
        gaps.add(Gap(repository.root, 0, f"all that rests on which files are tracked, as {repository.git_fault}"))
    return [Unanalysed(display_path(path), line, what) for path, line, what in sorted(gaps)]
