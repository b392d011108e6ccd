"""Write to the terminal and to files, and keep a transcript of it on request."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wflint.errors import UsageError

Write = tuple[str, str | None, str]  # the text, the file if any, and the format
_FOR_PEOPLE = ("text", "concise", "table")
STANDARD_ERROR = "standard error"  # as a format

_transcripts: list[tuple[list[Write], bool]] = []


@contextmanager
def transcript(is_silent: bool = False) -> Iterator[list[Write]]:
    """What the block writes. With `is_silent`, it is only noted."""
    _transcripts.append(([], is_silent))
    try:
        yield _transcripts[-1][0]
    finally:
        _transcripts.pop()


def is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def write(text: str, file: str | None, format: str) -> None:
    """Raises UsageError, but not for standard error: where that cannot be written, only the exit code is left."""
    if _transcripts:
        writes, is_silent = _transcripts[-1]
        writes.append((text, file, format))
        if is_silent:
            return
    if file is not None:
        _to_file(text, Path(file))
    elif format != STANDARD_ERROR:
        _to_standard_output(text, format)
    elif sys.stderr is not None:
        with suppress(OSError):
            sys.stderr.write(text)


def _to_file(text: str, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace", newline="\n")
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def _to_standard_output(text: str, format: str) -> None:
    """Text for people is in the encoding of their console. What a program reads, such as a diff, is always UTF-8."""
    if sys.stdout is None:
        raise UsageError("cannot write to standard output: it is closed")
    try:
        sys.stdout.buffer.write(text.encode(sys.stdout.encoding if format in _FOR_PEOPLE else "utf-8", "replace"))
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the next flush fails too
        if not isinstance(error, BrokenPipeError):
            raise UsageError(f"cannot write to standard output: {error.strerror}") from None
