"""Lint many targets, each with its own config, on several cores."""

import gc
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wflint import readings
from wflint.engine.checking import describe
from wflint.engine.diagnostic import Diagnostic, display_path
from wflint.engine.linting import Options, Outcome, lint_target
from wflint.engine.targets import Target
from wflint.errors import UsageError

Work = Callable[[Target, Options], Outcome]  # sent to other processes, so no closure

# A repository's model is full of cycles, and collecting them adds a quarter to the time. So a worker leaves its
# garbage lying, and is replaced once it has linted about so many bytes, which take some 80 MB.
_BYTES_PER_WORKER = 1_200_000
_BYTES_PER_TARGET = 20_000  # stands for what is read besides its workflows
_OBJECTS_BEFORE_COLLECTING = 2_000_000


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

    def recorded(self) -> tuple[Outcome, readings.Readings]:
        with readings.recording() as read:
            outcome = self.run()
        read.check_for_credentials()
        return outcome, read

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
        shared = with_siblings(options, targets)
        tasks = [_Task(work, target, shared) for target in targets]
        rounds = _rounds(tasks, jobs)
        done = (each for round in rounds for each in (_in_parallel(round, jobs) if jobs > 1 else _in_turn(round)))
        by_target = dict(zip((task.target for round in rounds for task in round), progress(done), strict=True))
        outcomes = [by_target[target] for target in targets]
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


def _rounds(tasks: list[_Task], jobs: int) -> list[list[_Task]]:
    """Each for one set of workers. The largest go first, so that no core is left alone with one at the end."""
    sizes = {task.target: task.target.size() + _BYTES_PER_TARGET for task in tasks}
    count = min(len(tasks), 1 + sum(sizes.values()) // (jobs * _BYTES_PER_WORKER))
    ordered = sorted(tasks, key=lambda task: -sizes[task.target])
    return [ordered[first::count] for first in range(count)]


def _adopted(outcome: Outcome, read: readings.Readings) -> Outcome:
    readings.adopt(read)
    return outcome


def _in_turn(tasks: list[_Task]) -> Iterator[Outcome]:
    for task in tasks:
        yield _adopted(*task.recorded())
        gc.collect(1)


def _prepare_worker() -> None:
    # Ctrl-C reaches the workers too, and should end them without a traceback each.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)


def _in_parallel(tasks: list[_Task], jobs: int) -> Iterator[Outcome]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    from wflint.engine.registry import all_rules

    all_rules()  # imported once, before the workers fork
    gc.freeze()
    pool = ProcessPoolExecutor(min(jobs, len(tasks)), initializer=_prepare_worker)
    try:
        futures = [pool.submit(task.recorded) for task in tasks]
        for task, future in zip(tasks, futures, strict=True):
            try:
                yield _adopted(*future.result())
            except BrokenProcessPool:
                # Any of the pool's tasks may have killed it, so each gets another try alone.
                yield task.failed("its process died") if len(tasks) == 1 else next(_in_parallel([task], 1))
    finally:
        pool.shutdown(cancel_futures=True)


def merged(outcomes: Iterable[Outcome]) -> list[Diagnostic]:
    return sorted((each for outcome in outcomes for each in outcome.diagnostics), key=lambda each: each.order)
