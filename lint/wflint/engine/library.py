"""`wflint.lint()`."""

import os
from collections.abc import Iterable

from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.targets import Target, absolute, find_targets
from wflint.errors import InternalError, UsageError

PathLike = str | os.PathLike[str]


def lint(paths: PathLike | Iterable[PathLike] = (), config: PathLike | None = None) -> list[Diagnostic]:
    """Lint files, folders and repositories as the command does, and return the findings in its order.

    Raises UsageError for a missing path, a bad config or nothing to lint, and InternalError if a rule crashes.
    """
    targets = find_targets([paths] if isinstance(paths, str | os.PathLike) else paths)
    outcomes = lint_targets(targets, Options(absolute(config) if config else None))
    if faults := [fault for outcome in outcomes for fault in outcome.faults]:
        raise InternalError("\n".join(faults))
    return merged(outcomes)


def lint_targets(targets: list[Target], options: Options) -> list[Outcome]:
    outcomes = [lint_target(target, options) for target in targets]
    if not any(outcome.file_count for outcome in outcomes):
        raise UsageError("nothing to lint: no workflow in `.github/workflows/` and no `action.yml` was found")
    return outcomes


def merged(outcomes: Iterable[Outcome]) -> list[Diagnostic]:
    return sorted((each for outcome in outcomes for each in outcome.diagnostics), key=lambda each: each.order)
