"""Spread the targets of a run over processes."""

import gc
import signal
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from wflint import readings
from wflint.engine.checking import describe
from wflint.engine.diagnostic import display_path
from wflint.engine.linting import Options, Outcome
from wflint.engine.targets import Target
from wflint.errors import UsageError

Work = Callable[[Target, Options], Outcome]  # sent to other processes, so no closure
Progress = Callable[[Iterator[Outcome]], Iterable[Outcome]]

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


def run_all(work: Work, targets: list[Target], options: Options, jobs: int, progress: Progress) -> list[Outcome]:
    """In the order of the targets."""
    rounds = _rounds([_Task(work, target, options) for target in targets], jobs)
    done = (each for round in rounds for each in (_in_parallel(round, jobs) if jobs > 1 else _in_turn(round)))
    by_target = dict(zip((task.target for round in rounds for task in round), progress(done), strict=True))
    return [by_target[target] for target in targets]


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
