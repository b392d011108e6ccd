"""`wflint.lint()`."""

import os
from collections.abc import Iterable
from threading import RLock

from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Options
from wflint.engine.running import lint_targets, merged
from wflint.engine.targets import absolute, find_targets
from wflint.errors import InternalError, UsageError

PathLike = str | os.PathLike[str]
_ONE_AT_A_TIME = RLock()  # a config's catalog entries hold for the whole process


def lint(
    paths: PathLike | Iterable[PathLike] = (), config: PathLike | None = None, policy: PathLike | None = None
) -> list[Diagnostic]:
    """Lint files, folders and repositories as the command does, and return the findings in its order.

    `config` and `policy` are what `--config` and `--policy` take.
    Raises UsageError for a missing path, a bad config or nothing to lint, and InternalError if a rule crashes.
    """
    targets = find_targets([paths] if isinstance(paths, (str, os.PathLike)) else paths)
    flags = {} if policy is None else {"policy": os.fspath(policy)}
    if flags.get("policy") == "":
        raise UsageError("`policy` needs a file")
    with _ONE_AT_A_TIME:
        outcomes = lint_targets(targets, Options(absolute(config) if config else None, flags))
    if complaints := [outcome.usage_error for outcome in outcomes if outcome.usage_error]:
        raise UsageError("\n".join(complaints))
    if faults := [fault for outcome in outcomes for fault in outcome.faults]:
        raise InternalError("\n".join(faults))
    return merged(outcomes)
