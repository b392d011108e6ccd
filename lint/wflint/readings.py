"""Note what a run reads from outside the process, so that a later run can tell whether all of it still holds.

A reading is a function's name with its arguments. The answer is noted as the run got it, not as it is afterwards, so a
file that changes meanwhile cannot be taken for the one that was linted.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

try:
    from _blake2 import blake2b  # what `hashlib` would give, without the time that it takes to load OpenSSL
except ImportError:
    from hashlib import blake2b

_P = ParamSpec("_P")
_T = TypeVar("_T")

Reading = tuple[str, ...]
READERS: dict[str, Callable[..., Any]] = {}  # all that a stored reading can name


class Readings:
    """Without `is_sure`, the run depends on something that cannot be read again. `masks` hide its credentials."""

    def __init__(self, answers: dict[Reading, str] | None = None) -> None:
        self.answers = answers or {}
        self.is_sure = True
        self.masks: list[Callable[[str], str]] = []

    def add(self, reading: Reading, answer: str) -> None:
        if self.answers.setdefault(reading, answer) != answer:
            self.is_sure = False

    def check_for_credentials(self, texts: Iterable[str] = ()) -> None:
        """A path in a script may be one, and must then not be stored. Afterwards this can go to another process."""
        stored = {*texts, *(part for reading in self.answers for part in reading[1:])}
        # A short password is known only where it stands alone, in quotes.
        text = "\n".join(f"{each} `{each.rpartition('/')[2]}`" for each in stored)
        if any(mask(text) != text for mask in self.masks):
            self.is_sure = False
        self.masks = []


_open: list[Readings] = []


@contextmanager
def recording() -> Iterator[Readings]:
    """What the block reads. A recording around this one does not get it, unless it is passed on with `adopt`."""
    _open.append(Readings())
    try:
        yield _open[-1]
    finally:
        _open.pop()


def adopt(other: Readings) -> None:
    """Count what another recording holds, such as a child process's, as read here."""
    if _open:
        for reading, answer in other.answers.items():
            _open[-1].add(reading, answer)
        _open[-1].is_sure &= other.is_sure


def digest(data: bytes) -> str:
    """64 hexadecimal digits."""
    return blake2b(data, digest_size=32).hexdigest()


def spelt(answer: object) -> str:
    """An answer in the form in which it is compared."""
    if isinstance(answer, OSError):
        return f"error {answer.errno}"
    return digest(answer) if isinstance(answer, bytes) else repr(answer)


def note(reading: Reading, answer: object) -> None:
    if _open:
        _open[-1].add(reading, spelt(answer))


def unsure() -> None:
    """The run has used something that cannot be read again, such as the network, so its result is not kept."""
    if _open:
        _open[-1].is_sure = False


def withhold(mask: Callable[[str], str]) -> None:
    """Keep no result whose record holds something that `mask` would hide."""
    if _open:
        _open[-1].masks.append(mask)


def noted(read: Callable[_P, _T]) -> Callable[_P, _T]:
    """Each call is a reading. The arguments are texts or paths, and the function must be harmless whatever they are."""
    READERS[name := read.__name__] = read

    @wraps(read)
    def reading(*arguments: _P.args, **options: _P.kwargs) -> _T:
        try:
            answer = read(*arguments, **options)
        except OSError as error:
            note((name, *map(str, arguments)), error)
            raise
        if _open:
            note((name, *map(str, arguments)), answer)
        return answer

    return reading


@noted
def variable(name: str) -> str | None:
    """Of the environment. Only its name is stored."""
    return os.environ.get(name)
