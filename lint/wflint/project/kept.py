"""Answers that stay with one parsed object, so that an editor's next run need not work them out again."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

_O = TypeVar("_O")
_T = TypeVar("_T")


def kept(compute: Callable[[_O], _T]) -> Callable[[_O], _T]:
    """Work out `compute(part)` once, for what depends on nothing but that parsed or resolved object.

    Unlike a cache of the process, this keeps no old text alive.
    """
    name = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def cached(part: _O) -> _T:
        answers = vars(part)
        if name not in answers:
            answers[name] = compute(part)
        answer: _T = answers[name]
        return answer

    return cached
