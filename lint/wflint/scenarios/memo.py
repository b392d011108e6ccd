"""Share work between scenarios that agree on everything the work looked at.

A scenario reveals what sets it apart only through `probe`. Whatever is computed from it therefore has a list of
probes and answers, and holds for every scenario of the same job that gives the same answers. That is why 256 legs
do not cost 256 times one.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import tee
from operator import itemgetter
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")
_S = TypeVar("_S", bound="Scenario")

Probe = tuple[Any, ...]  # a function of the scenario, then its other arguments
Probes = dict[Probe, None]  # in the order in which they were made
NOT_YET: Any = object()  # answers a probe that is asked while its own answer is being worked out


class _Answers(dict[Probe, Any]):
    """A scenario's answers, each worked out when it is first read."""

    __slots__ = ("scenario",)
    scenario: "Scenario"

    def __missing__(self, probe: Probe) -> Any:
        scenario = self.scenario
        outer, scenario.probed = scenario.probed, None
        try:
            answer = probe[0](scenario, *probe[1:])
        finally:
            scenario.probed = outer
        if answer is not NOT_YET:
            self[probe] = answer
        return answer


# For each list of probes that was made: the list, what picks its answers, and the results by those answers.
Results = list[tuple[Probes, Callable[[_Answers], Hashable], dict[Hashable, Any]]]
_pick_nothing = type  # any cheap function that is the same for all scenarios


class Scenario:
    __slots__ = ("_shared", "_answers", "probed")

    def __init__(self, shared: dict[Hashable, Results]) -> None:
        self._shared = shared
        self._answers = _Answers()
        self._answers.scenario = self
        self.probed: Probes | None = None  # by the computation that is being recorded

    def probe(self, question: Callable[..., _T], *arguments: Hashable) -> _T:
        """`question(self, *arguments)`, noted as something that the current computation depends on."""
        probe = (question, *arguments)
        if self.probed is not None:
            self.probed[probe] = None
        answer: _T = self._answers[probe]
        return answer

    def remember(self, key: Hashable, compute: Callable[..., _T], *arguments: Any) -> _T:
        """`compute(*arguments)`, or its result in a scenario that it could not tell from this one."""
        results = self._shared.get(key)
        if results is None:
            results = self._shared[key] = []
        result: _T
        for probes, pick, by_answers in results:  # as `look_up`: no other call is made as often
            if (answers := pick(self._answers)) in by_answers:
                if probes and self.probed is not None:
                    self.probed |= probes
                result = by_answers[answers]
                return result
        probes, result = self.record(results, compute, arguments)
        if probes and self.probed is not None:
            self.probed |= probes
        return result

    def unnoticed(self, compute: Callable[..., _T], *arguments: Any) -> _T:
        """`compute(*arguments)`, for a result that the current computation will not depend on."""
        outer, self.probed = self.probed, None
        try:
            return compute(*arguments)
        finally:
            self.probed = outer

    def look_up(self, results: Results) -> tuple[Probes, Any] | None:
        for probes, pick, by_answers in results:
            answers = pick(self._answers)
            if answers in by_answers:
                return probes, by_answers[answers]
        return None

    def record(self, results: Results, compute: Callable[..., _T], arguments: tuple[Any, ...]) -> tuple[Probes, _T]:
        outer = self.probed
        probed = self.probed = {}
        try:
            result = compute(*arguments)
        finally:
            self.probed = outer
        self.keep(results, probed, result)
        return probed, result

    def keep(self, results: Results, probed: Probes, result: object) -> None:
        for probes, pick, by_answers in results:
            if probes == probed:
                by_answers[pick(self._answers)] = result
                return
        pick = itemgetter(*probed) if probed else _pick_nothing
        results.append((probed, pick, {pick(self._answers): result}))


class Passing(Generic[_S]):
    """The scenarios for which `test(scenario, *arguments)` holds, which is asked as in `distinct`.

    Each is tested when it is first read, as most questions are settled by the first.
    """

    def __init__(self, scenarios: Iterable[_S], test: Callable[..., bool], *arguments: Any) -> None:
        results: Results = []
        found = (one for one in scenarios if (one.look_up(results) or one.record(results, test, (one, *arguments)))[1])
        self._unread: Any = tee(found, 1)[0]  # it keeps what its copies have read

    def __iter__(self) -> Iterator[_S]:
        copy: Iterator[_S] = self._unread.__copy__()
        return copy


def distinct(scenarios: Iterable[_S], question: Callable[..., _T], *arguments: Any) -> Iterator[tuple[_S, _T]]:
    """Ask `question(scenario, *arguments)` of one scenario in each group that the question cannot tell apart."""
    results: Results = []
    for scenario in scenarios:
        if not results or scenario.look_up(results) is None:
            probes, answer = scenario.record(results, question, (scenario, *arguments))
            yield scenario, answer
            if not probes:
                return


def gathered(scenarios: Iterable[_S], question: Callable[..., Iterable[_T]], *arguments: Any) -> list[_T]:
    """All that `question(scenario, *arguments)` yields, asked as in `distinct`."""
    found: list[_T] = []
    results: Results = []
    for scenario in scenarios:
        if not results or scenario.look_up(results) is None:
            outer = scenario.probed
            probed = scenario.probed = {}
            try:
                found += question(scenario, *arguments)
            finally:
                scenario.probed = outer
            if not probed:
                break
            scenario.keep(results, probed, None)
    return found
