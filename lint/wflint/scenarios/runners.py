"""What machine a job runs on."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from operator import attrgetter
from typing import Any, NamedTuple

from wflint.catalog.accelerators import UNKNOWN_ACCELERATOR, Accelerator, agreed, common_accelerator
from wflint.catalog.images import Image
from wflint.expr.origins import OriginKind
from wflint.expr.values import MAX_OPTIONS, UNKNOWN, Array, Object, Option, Value
from wflint.project.repository import Repository
from wflint.project.settings import Settings
from wflint.scenarios.fleet import Fleet, Machine
from wflint.source.file import Span

_Request = tuple[tuple[Value, ...], Value | None]  # labels and group


class Runner(NamedTuple):
    """What holds for every machine that a job may get; `possible` has each on its own. None is unknown.

    `os` and `arch` are spelt as `runner.os` and `runner.arch` are. `is_hosted` is true for GitHub's standard
    images, false beside `self-hosted` and for providers, and unknown for any other label.
    """

    labels: tuple[Value, ...] = ()
    group: Value | None = None
    os: str | None = None
    arch: str | None = None
    is_hosted: bool | None = None
    accelerator: Accelerator = UNKNOWN_ACCELERATOR
    is_ephemeral: bool | None = None
    cost_per_hour: float | None = None
    image: Image | None = None
    provider: str | None = None
    alternatives: "tuple[Runner, ...]" = ()
    asked_at: Span | None = None  # the whole of `runs-on`

    @property
    def possible(self) -> "tuple[Runner, ...]":
        """In each of these, every label has one option, which may be unknown."""
        return self.alternatives or (self,)

    @property
    def names(self) -> list[str]:
        """The labels, then the group, with `?` for what is unknown."""
        return [value.display for value in (*self.labels, self.group) if value is not None]

    @property
    def display(self) -> str:
        """For messages: such as `self-hosted, gpu`."""
        return " or ".join(dict.fromkeys(", ".join(runner.names) or "?" for runner in self.possible))

    @property
    def is_unknown(self) -> bool:
        return all(name in ("?", "") for name in self.names)

    @property
    def is_self_hosted(self) -> bool:
        """Whether it is asked for by that label, which many of a project's own machines lack."""
        return any(label.display.lower() == "self-hosted" for label in self.labels)

    @property
    def is_persistent(self) -> bool:
        """Whether the machine is known to outlive the job."""
        return all(
            not each.is_ephemeral and (each.is_ephemeral is False or each.is_self_hosted) for each in self.possible
        )

    @property
    def span(self) -> Span:
        """What chose the machine: its only label, wherever that was written, or else `runs-on`."""
        values = [value for value in (*self.labels, self.group) if value is not None]
        return self.place_of(values[0] if len(values) == 1 else None)

    def place_of(self, label: Value | None) -> Span:
        """Where one of its labels was written. Of one put together, the longest piece from a matrix or an input."""
        assert self.asked_at is not None
        if label is None:
            return self.asked_at
        if found := label.place_of(label.display):
            return found
        starts = [origin.trail[0] for origin in label.from_kind(OriginKind.MATRIX, OriginKind.INPUT) if origin.trail]
        if pieces := [hop for hop in starts if hop.text and hop.text in label.display]:
            return max(pieces, key=lambda hop: len(hop.text)).span
        return label.written.span if label.written else self.asked_at

    @property
    def category(self) -> str | None:
        """Its key under `timeouts` in the config. Whatever is not a standard image counts as 'self-hosted'."""
        if self.alternatives:
            return agreed(runner.category for runner in self.alternatives)
        if self.accelerator.is_present:
            return "accelerator"
        return "hosted" if self.is_hosted else None if self.is_unknown else "self-hosted"


@lru_cache(maxsize=2)
def _fleet(repository: Repository | None, settings: Settings) -> Fleet:
    return Fleet(repository, settings)


def classify(
    labels: Iterable[str],
    group: str | None = None,
    repository: Repository | None = None,
    settings: Settings | None = None,
) -> Machine:
    """What plain labels say of their machine. The repository supplies `.github/runs-on.yml`."""
    return _fleet(repository, settings or Settings({})).classify(labels, group)


def resolve_runner(target: Value, span: Span, repository: Repository, settings: Settings) -> Runner:
    """The machines that an evaluated `runs-on` asks for."""
    fleet = _fleet(repository, settings)
    requests = list(islice(_requests(target), MAX_OPTIONS + 1))
    if len(requests) > MAX_OPTIONS:
        requests[-1] = ((UNKNOWN,), None)
    each, machines = [], []
    for labels, group in requests:
        machines.append(fleet.classify([label.display for label in labels], group.display if group else None))
        each.append(Runner(labels, group, asked_at=span, **machines[-1]._asdict()))
    if len(each) == 1:
        return each[0]
    written, group = _split(target)
    shared: dict[str, Any] = {name: agreed(map(attrgetter(name), machines)) for name in Machine._fields}
    shared["accelerator"] = common_accelerator([machine.accelerator for machine in machines])
    return Runner(_items(written), group, alternatives=tuple(each), asked_at=span, **shared)


def _choices(value: Value) -> list[Value]:
    """Each option as a value of its own. An empty one, on which no job starts, counts only if it is alone."""
    if len(value.options) == 1:
        return [value]
    options: list[Option] = [option for option in value.options if option not in (None, "", False)]
    return [Value((option,), value.origins, None, value.written) for option in options or value.options[:1]]


def _inside(member: Value, whole: Value) -> Value:
    """What `fromJSON` built knows where it was written only as a whole."""
    if member.written or not (whole.origins or whole.written):
        return member
    return Value(member.options, member.origins + whole.origins, member.symbol, whole.written)


def _split(target: Value) -> tuple[Value | None, Value | None]:
    if not isinstance(mapping := target.only, Object):
        return target, None
    labels, group = mapping.members.get("labels"), mapping.members.get("group")
    return labels and _inside(labels, target), group and _inside(group, target)


def _items(labels: Value | None) -> tuple[Value, ...]:
    if labels is None:
        return ()
    return tuple(_inside(item, labels) for item in only.items) if isinstance(only := labels.only, Array) else (labels,)


def _requests(target: Value) -> Iterator[_Request]:
    for choice in _choices(target):
        labels, group = _split(choice)
        for chosen in _choices(labels) if labels else [None]:
            for each_group in _choices(group) if group else [None]:
                yield from ((each, each_group) for each in product(*map(_choices, _items(chosen))))
