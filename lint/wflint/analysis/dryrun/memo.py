"""Share work between scenarios that agree on everything the work looked at.

A scenario reveals what sets it apart only through `probe`. Whatever is computed from it therefore has a list of
probes and answers, and holds for every scenario of the same job that gives the same answers. That is why 256 legs
do not cost 256 times one.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

_T = TypeVar("_T")
_S = TypeVar("_S", bound="Scenario")

Probe = tuple[Any, ...]  # a function of the scenario, then its other arguments
Results = dict[tuple[Probe, ...], dict[tuple[Hashable, ...], Any]]  # by the probes made, then by their answers


class Scenario:
    __slots__ = ("_shared", "_answers", "_probed")

    def __init__(self, shared: dict[Hashable, Results]) -> None:
        self._shared = shared
        self._answers: dict[Probe, Any] = {}
        self._probed: dict[Probe, None] | None = None

    def probe(self, question: Callable[..., _T], *arguments: Hashable) -> _T:
        """`question(self, *arguments)`, noted as something that the current computation depends on."""
        probe = (question, *arguments)
        if self._probed is not None:
            self._probed[probe] = None
        answer: _T = self._answer(probe)
        return answer

    def _answer(self, probe: Probe) -> Any:
        try:
            return self._answers[probe]
        except KeyError:
            outer, self._probed = self._probed, None
            try:
                answer = self._answers[probe] = probe[0](self, *probe[1:])
            finally:
                self._probed = outer
            return answer

    def remember(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """`compute()`, or its result in a scenario that it could not tell from this one."""
        results = self._shared.get(key)
        if results is None:
            results = self._shared[key] = {}
        result: _T
        probes, result = self.look_up(results) or self.record(results, compute)
        if probes and self._probed is not None:
            self._probed.update(dict.fromkeys(probes))
        return result

    def look_up(self, results: Results) -> tuple[tuple[Probe, ...], Any] | None:
        for probes, by_answers in list(results.items()):
            answers = tuple([self._answer(probe) for probe in probes]) if probes else ()
            if answers in by_answers:
                return probes, by_answers[answers]
        return None

    def record(self, results: Results, compute: Callable[[], _T]) -> tuple[tuple[Probe, ...], _T]:
        outer = self._probed
        probed = self._probed = {}
        try:
            result = compute()
        finally:
            self._probed = outer
        probes = tuple(probed)
        results.setdefault(probes, {})[tuple([self._answers[probe] for probe in probes])] = result
        return probes, result


def distinct(scenarios: Iterable[_S], question: Callable[[_S], _T]) -> Iterator[tuple[_S, _T]]:
    """Ask one scenario of each group that the question cannot tell apart."""
    results: Results = {}
    for scenario in scenarios:
        if not results or scenario.look_up(results) is None:
            probes, answer = scenario.record(results, lambda: question(scenario))  # noqa: B023
            yield scenario, answer
            if not probes:
                return
