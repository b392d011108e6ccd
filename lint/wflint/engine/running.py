"""Lint many targets, each with its own config, on several cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterable, Iterator

from wflint.engine.checking import describe
from wflint.engine.diagnostic import Diagnostic, display_path
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.targets import Target
from wflint.errors import UsageError
from wflint.lean import NamedTuple

Work = Callable[[Target, Options], Outcome]  # sent to other processes, so no closure


class _Task(NamedTuple):
    work: Work
    target: Target
    options: Options

    def run(self) -> Outcome:
        """One broken repository does not stop the rest."""
        try:
            return self.work(self.target, self.options)
        except UsageError as error:
            return Outcome(self.target.root, faults=[str(error)], usage_error=str(error))
        except Exception as error:
            return self.failed(describe(error))
        finally:
            gc.collect(1)  # a repository's model is full of cycles; this keeps memory flat

    def failed(self, reason: str) -> Outcome:
        return Outcome(self.target.root, faults=[f"internal error on {display_path(self.target.root)}: {reason}"])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lint_targets(
    targets: list[Target],
    options: Options,
    jobs: int = 1,
    work: Work = lint_target,
    progress: Callable[[Iterator[Outcome]], Iterable[Outcome]] = iter,
) -> list[Outcome]:
    """In the order of the targets. Raises UsageError if there is nothing to lint, or for the only target's config."""
    if len(targets) == 1:
        outcomes = [work(targets[0], options._replace(jobs=jobs))]
    else:
        # Repositories that are linted together find each other by their `origin`.
        siblings = {name: str(target.root) for target in reversed(targets) if (name := target.open().name)}
        tasks = [_Task(work, target, options._replace(siblings=siblings)) for target in targets]
        outcomes = list(progress(_in_parallel(tasks, jobs) if jobs > 1 and tasks else map(_Task.run, tasks)))
    if not any(outcome.file_count or outcome.faults for outcome in outcomes):
        raise UsageError("nothing to lint: no workflow in `.github/workflows/` and no `action.yml` was found")
    return outcomes


def _in_parallel(tasks: list[_Task], jobs: int) -> Iterator[Outcome]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    from wflint.engine.registry import all_rules

    all_rules()  # imported once, before the workers fork
    gc.freeze()
    # Ctrl-C reaches the workers too, and should end them without a traceback each.
    pool = ProcessPoolExecutor(
        min(jobs, len(tasks)), initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_DFL)
    )
    try:
        # The largest go first, so that no core is left alone with one at the end.
        futures = {task.target: pool.submit(task.run) for task in sorted(tasks, key=lambda task: -task.target.size())}
        for task in tasks:
            try:
                yield futures[task.target].result()
            except BrokenProcessPool:
                # Any of the pool's tasks may have killed it, so each gets another try alone.
                yield task.failed("its process died") if len(tasks) == 1 else next(_in_parallel([task], 1))
    finally:
        pool.shutdown(cancel_futures=True)


def merged(outcomes: Iterable[Outcome]) -> list[Diagnostic]:
    return sorted((each for outcome in outcomes for each in outcome.diagnostics), key=lambda each: each.order)
