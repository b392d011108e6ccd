"""Get a program's output without importing `subprocess`, which would be a tenth of a run that the cache answers."""

import os
import select
import signal
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

IS_AVAILABLE = hasattr(os, "posix_spawnp") and hasattr(select, "poll")
_CHUNK_BYTES = 65_536


def start(
    command: list[str], environment: Mapping[str, str], seconds: float, last_good_code: int = 0
) -> Callable[[], bytes | None]:
    """The result waits for the output, and may be called once. None if the program fails or takes too long."""
    try:
        reading, writing = os.pipe()
    except OSError:
        return lambda: None
    pipe = open(reading, "rb", buffering=0)  # noqa: SIM115  if nobody waits, closing it ends the program
    # The pipe comes first, as it may have the number of a standard stream that was closed.
    streams = [
        (os.POSIX_SPAWN_DUP2, writing, 1),
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    try:
        child = os.posix_spawnp(command[0], command, environment, file_actions=streams, setsigdef=[signal.SIGPIPE])
    except (OSError, ValueError):
        pipe.close()
        return lambda: None
    finally:
        os.close(writing)

    def wait() -> bytes | None:
        output, code = None, 0
        try:
            with pipe:
                output = _read_all(reading, time.monotonic() + seconds)
        finally:
            with suppress(ChildProcessError, ProcessLookupError):  # where SIGCHLD is ignored, no child is kept
                if output is None:
                    os.kill(child, signal.SIGKILL)
                code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return output if 0 <= code <= last_good_code else None

    return wait


def _read_all(pipe: int, deadline: float) -> bytes | None:
    poll, chunks = select.poll(), list[bytes]()
    poll.register(pipe, select.POLLIN)
    while poll.poll(max(deadline - time.monotonic(), 0) * 1000):
        if not (chunk := os.read(pipe, _CHUNK_BYTES)):
            return b"".join(chunks)
        chunks.append(chunk)
    return None
