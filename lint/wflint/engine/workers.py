"""Spread the targets of a run over processes."""

import gc
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from wflint import readings
from wflint.engine.checking import describe
from wflint.engine.diagnostic import display_path
from wflint.engine.linting import Options, Outcome
from wflint.engine.targets import Target
from wflint.errors import UsageError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Work = Callable[[Target, Options], Outcome]  # sent to other processes, so no closure
Progress = Callable[[Iterator[Outcome]], Iterable[Outcome]]
_Done = tuple[Outcome, readings.Readings]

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

    def recorded(self) -> _Done:
        with readings.recording() as read:
            outcome = self.run()
        read.check_for_credentials()
        return outcome, read

    def failed(self, reason: str) -> Outcome:
        return Outcome(self.target.root, faults=[f"internal error on {display_path(self.target.root)}: {reason}"])


def run_all(work: Work, targets: list[Target], options: Options, jobs: int, progress: Progress) -> list[Outcome]:
    """In the order of the targets."""
    tasks = [_Task(work, target, options) for target in targets]
    finished: list[Target] = []

    def outcomes() -> Iterator[Outcome]:
        for task, (outcome, read) in _in_parallel(tasks, jobs) if jobs > 1 else _in_turn(tasks):
            finished.append(task.target)
            readings.adopt(read)
            yield outcome

    done = list(progress(outcomes()))
    by_target = dict(zip(finished, done, strict=True))
    return [by_target[target] for target in targets]


def _in_turn(tasks: list[_Task]) -> Iterator[tuple[_Task, _Done]]:
    for task in tasks:
        yield task, task.recorded()
        gc.collect(1)


class _Worker:
    """A process that runs the tasks which are sent to it. `load` is their size so far."""

    def __init__(self) -> None:
        from multiprocessing import Pipe, Process

        self.connection, theirs = Pipe()
        self._process = Process(target=_serve, args=(theirs, self.connection), daemon=True)
        self._process.start()
        theirs.close()
        self.load = 0

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(connection: "Connection", parents: "Connection") -> None:
    parents.close()  # or this process would wait for ever once its parent is gone
    # Ctrl-C reaches the workers too, and should end them without a traceback each.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    with suppress(EOFError, OSError):
        while True:
            connection.send(connection.recv().recorded())


def _in_parallel(tasks: list[_Task], jobs: int) -> Iterator[tuple[_Task, _Done]]:
    """As they finish. The largest go first, so that no core is left alone with one at the end."""
    from multiprocessing.connection import wait

    from wflint.engine.registry import all_rules

    all_rules()  # imported once, before the workers fork
    gc.freeze()
    pending = sorted(((task.target.size() + _BYTES_PER_TARGET, task) for task in tasks), key=itemgetter(0))
    idle: list[_Worker] = []
    busy: dict[object, tuple[_Worker, _Task]] = {}
    try:
        while pending or busy:
            while pending and len(busy) < jobs:
                worker, (size, task) = idle.pop() if idle else _Worker(), pending.pop()
                busy[worker.connection] = worker, task
                worker.load += size
                with suppress(OSError):  # its death shows when the answer is read
                    worker.connection.send(task)
            for connection in wait([worker.connection for worker, _ in busy.values()]):
                worker, task = busy.pop(connection)
                try:
                    done: _Done = worker.connection.recv()
                except (EOFError, OSError):
                    done, worker.load = (task.failed("its process died"), readings.Readings()), _BYTES_PER_WORKER
                if worker.load < _BYTES_PER_WORKER:
                    idle.append(worker)
                else:
                    worker.stop()
                yield task, done
    finally:
        for worker in (*idle, *(worker for worker, _ in busy.values())):
            worker.stop()
