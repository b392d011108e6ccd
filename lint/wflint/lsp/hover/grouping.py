"""Group scenarios by an answer, and name each group by no more than what decides that answer."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from math import prod
from typing import Generic, NamedTuple, TypeVar

from wflint.expr.values import Array, Object, Value
from wflint.lsp.assist.showing import Writer
from wflint.model.workflow import Job
from wflint.scenarios.runs import JobRun, WorkflowRun
from wflint.scenarios.timeline import Site
from wflint.static.matrix import Leg
from wflint.wording import plural

_T = TypeVar("_T", bound=Hashable)
_MAX_CASES = 3
_MAX_LEAVES = 12

# Besides these, each matrix key is a trait: `os`, or `caller's os`.
EVENT, WORKFLOW, JOB, CALLER, _OUTER, USE = " event", " workflow", " job", " caller", " outer callers", " use"
_VERBS = {EVENT: "on", WORKFLOW: "started by", JOB: "in job", CALLER: "called by", _OUTER: "under", USE: "used at"}
_OF_CALLER = "'s "
_UNSEEN = " unseen"
_ELSEWHERE = "for a caller elsewhere"
Traits = dict[str, str]
_Row = tuple[str | None, ...]  # a scenario's traits in order; None where it lacks one


class Group(NamedTuple, Generic[_T]):
    """`when` is Markdown, and empty where all scenarios are in the group."""

    answer: _T
    when: str


class Scenarios:
    """The traits that tell scenarios apart."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._of_runs: dict[WorkflowRun, Traits] = {}
        self._of_legs: dict[Leg, Traits] = {}

    def of_workflow(self, run: WorkflowRun) -> Traits:
        if run not in self._of_runs:
            *outer, direct = [self._name(caller.job) for caller in run.chain] or [_UNSEEN * run.has_unknown_caller]
            traits = {EVENT: run.event.name or "", CALLER: direct, _OUTER: " > ".join(outer)}
            for caller in run.chain:
                traits |= {
                    f"{caller.job.id}{_OF_CALLER}{key}": text for key, text in self._of_leg(caller.own_leg).items()
                }
            self._of_runs[run] = traits
        return self._of_runs[run]

    def of_job(self, run: JobRun, use: Site | None = None) -> Traits:
        """`use` is the step that uses the composite action in question."""
        traits = self.of_workflow(run.owner) | self._of_leg(run.own_leg)
        if use is not None:
            sites = [use, *use.callers]
            traits[USE] = " > ".join(
                f"{self._writer.file_name(s.step.node.file)}:{s.step.span.line}" for s in sites[::-1]
            )
        return traits

    def _name(self, job: Job) -> str:
        return f"{self._writer.file_name(job.workflow.file)}:{job.id}"

    def _of_leg(self, leg: Leg) -> Traits:
        if leg not in self._of_legs:
            cells = (islice(_leaves(key, value), _MAX_LEAVES) for key, value in leg.values.items())
            self._of_legs[leg] = dict(pair for leaves in cells for pair in leaves)
        return self._of_legs[leg]

    def grouped(
        self, answers: Iterable[tuple[Traits, _T]], most: int, obvious: str = "", kept: str = ""
    ) -> tuple[list[Group[_T]], int]:
        """The first groups, and the number of all. The `obvious` trait goes unsaid, and the `kept` one is said."""
        pairs = list(answers)
        names = list(dict.fromkeys(name for traits, _ in pairs for name in traits))
        rows = list(dict.fromkeys((tuple(traits.get(name) for name in names), answer) for traits, answer in pairs))
        columns = _deciding(rows, names, obvious, kept)
        found, groups = list(dict.fromkeys(answer for _, answer in rows)), []
        for answer in found[:most]:
            own = [traits for traits, each in rows if each == answer]
            if columns and all(_root(names[at]) == obvious for at in columns):
                legs = [at for at, name in enumerate(names) if name not in _VERBS and _OF_CALLER not in name]
                when = f"in {plural(len({_picked(traits, legs) for traits in own}), 'leg')}"
            else:
                needed = _without_spare([(traits, each == answer) for traits, each in rows], columns, names, kept)
                cases = dict.fromkeys(_picked(traits, needed) for traits in own)
                when = self._phrase([names[at] for at in needed], list(cases))
            groups.append(Group(answer, when))
        return groups, len(found)

    def _phrase(self, names: list[str], cases: list[_Row]) -> str:
        choices = [list(dict.fromkeys(column)) for column in zip(*cases, strict=True)]
        if prod(map(len, choices)) == len(cases):
            return self._clauses(dict(zip(names, choices, strict=True)))
        # Cases that differ only in their first trait, which is the event if that counts, are said as one.
        firsts: dict[_Row, list[str | None]] = {}
        for first, *rest in cases:
            firsts.setdefault(tuple(rest), []).append(first)
        shown = [
            self._clauses(dict(zip(names, [first, *([each] for each in rest)], strict=True)))
            for rest, first in list(firsts.items())[:_MAX_CASES]
        ]
        return "; ".join(shown + [f"and {len(firsts) - len(shown):,} more"] * (len(firsts) > len(shown)))

    def _clauses(self, choices: dict[str, list[str | None]]) -> str:
        codes, clauses, cells = self._writer.codes, [], []
        for name, texts in choices.items():
            known = [text for text in texts if text and text != _UNSEEN]
            listed, is_partly = codes(known, "or", 4), len(known) < len(texts)
            if name in _VERBS:
                is_unseen = {EVENT: "" in texts, CALLER: _UNSEEN in texts, USE: None in texts}.get(name)
                others = ["when not called"] * (name == CALLER and "" in texts) + [_ELSEWHERE] * bool(is_unseen)
                is_said = name != EVENT and EVENT in choices and not known
                clauses.append(", or ".join([f"{_VERBS[name]} {listed}"] * bool(known) + others * (not is_said)))
            elif known:
                cells.append(codes([f"{name}: {known[0]}", *known[1:]], "or", 4) + " or unset" * is_partly)
            elif len(choices) == 1:
                clauses.append(f"without {self._writer.code(name)}")
        return ", ".join(filter(None, [*clauses, f"with {', '.join(cells)}" if cells else ""]))


def _leaves(name: str, cell: Value) -> Iterator[tuple[str, str]]:
    """A cell that is a mapping or a list is taken apart, as one member is enough to name it."""
    only = cell.only
    if isinstance(only, Object):
        yield from (leaf for key, member in only.members.items() for leaf in _leaves(f"{name}.{key}", member))
    elif isinstance(only, Array):
        yield from (leaf for at, item in enumerate(only.items) for leaf in _leaves(f"{name}[{at}]", item))
    elif cell.display != "?":
        yield name, cell.display or "''"


def _root(name: str) -> str:
    return re.split(r"[.\[]", name)[0]


def _picked(row: _Row, columns: list[int]) -> _Row:
    return tuple([row[at] for at in columns])


def _clashes(rows: list[tuple[_Row, _T]], columns: list[int]) -> int:
    """How often these columns leave the answer open."""
    seen = {(_picked(traits, columns), answer) for traits, answer in rows}
    return len(seen) - len({traits for traits, _ in seen})


def _deciding(rows: list[tuple[_Row, _T]], names: list[str], obvious: str, kept: str) -> list[int]:
    sizes = [len({traits[at] for traits, _ in rows}) for at in range(len(names))]
    columns = [at for at, name in enumerate(names) if name == kept or sizes[at] > 1]
    others = [at for at in columns if _root(names[at]) != obvious]
    if others != columns and _clashes(rows, others) <= _clashes(rows, columns):
        columns = others
    if not kept and _clashes(rows, []) and (alone := [at for at in columns if not _clashes(rows, [at])]):
        # Of several that would do, the one with the fewest values says it shortest. A caller's leg says least.
        return [min(alone, key=lambda at: (_OF_CALLER in names[at], sizes[at]))]
    return _without_spare(rows, columns, names, kept)


def _without_spare(rows: list[tuple[_Row, _T]], columns: list[int], names: list[str], kept: str) -> list[int]:
    """Drop each column that tells nothing more, the last first."""
    allowed = _clashes(rows, columns)
    for at in columns[::-1]:
        if names[at] != kept and _clashes(rows, fewer := [each for each in columns if each != at]) <= allowed:
            columns = fewer
    return columns
