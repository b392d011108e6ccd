"""Lint many targets, each with its own config, on several cores."""

import os
from collections.abc import Iterable

from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.targets import Target
from wflint.engine.workers import Progress, Work, run_all
from wflint.errors import UsageError


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lint_targets(
    targets: list[Target],
    options: Options,
    jobs: int = 1,
    work: Work = lint_target,
    progress: Progress = iter,
) -> list[Outcome]:
    """In the order of the targets. Raises UsageError if there is nothing to lint, or for the only target's config."""
    if len(targets) == 1:
        outcomes = [work(targets[0], options._replace(jobs=jobs))]
    else:
        outcomes = run_all(work, targets, with_siblings(options, targets), jobs, progress)
    # A change may well leave no workflow, and a hook runs in repositories that have none yet.
    if not (options.since or any(outcome.file_count or outcome.faults for outcome in outcomes)):
        lines = [f"not analysed: {each.place}: {each.message}" for outcome in outcomes for each in outcome.unanalysed]
        lines.append("nothing to lint: no workflow in `.github/workflows/` and no `action.yml` was found")
        raise UsageError("\n".join(lines))
    return outcomes


def with_siblings(options: Options, targets: list[Target]) -> Options:
    """Repositories that are linted together find each other by their `origin`."""
    if len(targets) == 1:
        return options
    siblings = {name: str(target.root) for target in reversed(targets) if (name := target.open().name)}
    return options._replace(siblings=siblings)


def merged(outcomes: Iterable[Outcome]) -> list[Diagnostic]:
    return sorted((each for outcome in outcomes for each in outcome.diagnostics), key=lambda each: each.order)
