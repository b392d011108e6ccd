"""Three tools of the standard library, at a fraction of their cost.

`typing.NamedTuple` compiles code for every class, which for ours adds up to a tenth of the start-up.
`functools.cached_property` takes a lock before Python 3.12. `hashlib` loads OpenSSL, which takes 4 ms and 4 MB.
"""

import sys
from collections import namedtuple
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any

__all__ = ["NamedTuple", "cached_property", "sha256"]


class _Record(tuple[Any, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> "_Record":
        return cls(*values)

    def _replace(self, /, **changes: Any) -> "_Record":
        result = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {next(iter(changes))!r}")
        return result

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)


@cache
def _template(size: int) -> Any:
    """A real named tuple, which lends its constructor's code and its getters to all of that size."""
    return namedtuple("Template", [f"field{at}" for at in range(size)])


class _RecordMaker(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not bases:
            return super().__new__(cls, name, bases, body)
        fields = tuple(body.get("__annotations__", ()))
        template = _template(len(fields))
        defaults = tuple([body[field] for field in fields if field in body])
        if len(bases) > 1 or any(field in body for field in fields[: len(fields) - len(defaults)]):
            raise TypeError(f"{name} must have no other base, and its fields with defaults must come last")
        code = template.__new__.__code__.replace(co_varnames=("_cls", *fields))
        body["__new__"] = FunctionType(code, template.__new__.__globals__, "__new__", defaults)
        body["__new__"].__qualname__ = name
        body.update(zip(fields, map(vars(template).get, template._fields), strict=True))
        return type(name, (_Record,), {**body, "__slots__": (), "_fields": fields, "__match_args__": fields})


class _CachedProperty:
    def __init__(self, compute: Any) -> None:
        self.compute = compute
        self.name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        if instance is None:
            return self
        value = self.compute(instance)
        setattr(instance, self.name, value)
        return value


# From 3.14 on, the body of a class no longer holds its annotations.
if TYPE_CHECKING or sys.version_info >= (3, 14):
    from functools import cached_property
    from typing import NamedTuple
else:
    NamedTuple = _RecordMaker("NamedTuple", (), {})
    cached_property = _CachedProperty

if TYPE_CHECKING:
    from hashlib import sha256
else:
    try:
        sha256 = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256
