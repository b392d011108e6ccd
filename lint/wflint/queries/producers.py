"""Who supplies what a step consumes: a file, a variable, an output, an artifact or a cache entry."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol

from wflint.source.file import Span
from wflint.source.severity import Severity
from wflint.wording import nearest

Standing = Literal["supplies", "may", "unseen", "late", "elsewhere", "other"]


class Producer(NamedTuple):
    """Something that bears on whether a consumer gets what it asks for. Its `standing` says how:

    - `supplies`: it makes the thing, in time and within reach.
    - `may`: it makes such things, under names that cannot be told.
    - `unseen`: it is code that wflint cannot read. Nothing suggests that it makes the thing, but it could.
    - `late`: it makes the thing, but only after the consumer.
    - `elsewhere`: it makes the thing for another step, job or folder.
    - `other`: it is in time and within reach, but makes something of another `name`.

    `span` is None for what no workflow shows, such as the machine. `how` tells producers of one standing apart, in
    words that the kind of consumer lists, and `source` is the effect or step behind it.
    """

    standing: Standing
    span: Span | None = None
    name: str = ""
    how: str = ""
    source: Any = None


class Consumer(Protocol):
    """A read of something by name. Each kind knows where its producers are to be looked for."""

    @property
    def wanted(self) -> str: ...

    def candidates(self) -> Iterable[Producer]:
        """Those that supply it first, as the rest is then seldom asked for. Within a standing, the likeliest first."""


class Supply:
    """The producers of one consumer. They are looked for only as far as the questions need."""

    def __init__(self, consumer: Consumer) -> None:
        self._wanted = consumer.wanted
        self._seen: list[Producer] = []
        self._rest = iter(consumer.candidates())

    def first(self, *standings: Standing) -> Producer | None:
        """The likeliest producer that has one of these standings."""
        for each in self._seen:
            if each.standing in standings:
                return each
        for each in self._rest:
            self._seen.append(each)
            if each.standing in standings:
                return each
        return None

    def all(self, *standings: Standing) -> list[Producer]:
        """Every producer that has one of these standings."""
        self._seen += self._rest
        return [each for each in self._seen if each.standing in standings]

    @property
    def found(self) -> list[Producer]:
        """The producers that are seen to supply it."""
        return self.all("supplies")

    @property
    def is_missing(self) -> bool:
        """Whether nothing supplies it or is likely to. Unseen code still could: see `excuse`."""
        return self.first("supplies", "may") is None

    @property
    def excuse(self) -> Producer | None:
        """What might supply it without showing so."""
        return self.first("may") or self.first("unseen")

    @property
    def certainty(self) -> Severity | None:
        """For a finding's `severity`: a warning if there is an excuse, and else None, which keeps the rule's own."""
        return Severity.WARNING if self.excuse else None

    @property
    def misplaced(self) -> Producer | None:
        """A producer of the very thing that comes too late or serves another scope."""
        return self.first("late", "elsewhere")

    @cached_property
    def nearest(self) -> Producer | None:
        """The producer whose name was likely meant: one that the consumer marks as `meant`, or the closest spelling."""
        others = self.all("other")
        by_name = {each.name: each for each in reversed(others)}
        meant = next((each for each in others if each.how == "meant"), None)
        return meant or by_name.get(nearest(self._wanted, [each.name for each in others]) or "")
