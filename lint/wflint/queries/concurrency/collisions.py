"""Holders of one concurrency group that get in one another's way: within a run, and across workflows."""

from collections.abc import Hashable, Iterator
from heapq import merge
from operator import itemgetter
from typing import Literal, NamedTuple

from wflint.catalog.concurrency import concurrency
from wflint.effects.dry_run import DryRun
from wflint.expr.origins import OriginKind
from wflint.model.workflow import Job, Workflow
from wflint.project.project import analysis
from wflint.queries.concurrency.holds import Hold, hold_of, holds_in
from wflint.queries.reusable.call_graph import calls_in, reached_from
from wflint.scenarios.contexts import Place
from wflint.scenarios.events import Event
from wflint.scenarios.runs import JobRun, WorkflowRun
from wflint.source.file import Span

_MAX_HOLDS = 1024
_MAX_COMPARED = 24  # holders of one group, which are compared in pairs
_MAX_SEARCHES = 200  # through every file's text; for more workflows one table of all groups is quicker


class Collision(NamedTuple):
    """Several `holds` of one group, with the `span` to change in the workflow. By `kind`:

    - "nested": the second waits for the group while the first, around it, holds it;
    - "parallel": they run side by side, and one is cancelled. A single hold stands for legs computed at run time;
    - "workflows": the second is another workflow's on the same event, and the first cancels it.
    """

    kind: Literal["nested", "parallel", "workflows"]
    holds: list[Hold]
    span: Span

    @classmethod
    def each(cls, workflow: Workflow, dry_run: DryRun) -> list["Collision"]:
        return _collisions(dry_run, workflow)


@analysis
def _collisions(dry_run: DryRun, workflow: Workflow) -> list[Collision]:
    sharing = list(_by_identity(dry_run, workflow))
    nested = [Collision("nested", pair, _span(pair[1])) for same in sharing for pair in _deadlocks(workflow, same)]
    deadlocked = {collision.span for collision in nested}
    crowds = (crowd for same in sharing for crowd in _crowds(dry_run, same))
    parallel = [Collision("parallel", crowd, span) for crowd in crowds if (span := _span(crowd[0])) not in deadlocked]
    pair = next(_namesakes(dry_run, workflow), None)
    return [*nested, *parallel, *([Collision("workflows", pair, pair[0].text.span)] if pair else [])]


def _span(hold: Hold) -> Span:
    """The group if it is written in the top workflow, or else the call that leads to it."""
    uses = hold.route[0].job.uses if hold.run.owner.caller else None
    return (uses.text if uses else hold.text).span


@analysis
def _has_groups(dry_run: DryRun, workflow: Workflow) -> bool:
    workflows = (workflow, *reached_from(dry_run, workflow))
    return any(each.concurrency or any(job.concurrency for job in each.jobs.values()) for each in workflows)


def _leads_to_groups(dry_run: DryRun, job: Job) -> bool:
    callee = calls_in(dry_run, job.workflow).get(job)
    return job.concurrency is not None or (callee is not None and _has_groups(dry_run, callee))


def _holds(dry_run: DryRun, top: WorkflowRun) -> list[Hold]:
    """Every group that a run may take, each before those that are taken while it is held."""
    found: list[Hold] = []

    def visit(run: WorkflowRun) -> None:
        found.extend(filter(None, [hold_of(run.header(run.workflow.blank_job))]))
        for job in run.workflow.all_jobs:
            for leg in run.legs(job) if _leads_to_groups(dry_run, job) and run.can_run(job) else ():
                if len(found) >= _MAX_HOLDS:
                    dry_run.gaps.record(job.span, f"this job's concurrency groups, past {_MAX_HOLDS:,} in one run")
                    return
                found.extend(filter(None, [hold_of(leg)]))
                if called := leg.call():
                    visit(called)

    visit(top)
    return found


def _by_identity(dry_run: DryRun, workflow: Workflow) -> Iterator[list[Hold]]:
    """The holds of each group in each run that the workflow's own triggers start."""
    if not any(_leads_to_groups(dry_run, job) for job in workflow.all_jobs):
        return
    for run in dry_run.runs(workflow):
        same: dict[Hashable, list[Hold]] = {}
        for hold in _holds(dry_run, run) if run.caller is None else ():
            if (identity := hold.identity) is not None:
                same.setdefault(identity, []).append(hold)
        yield from same.values()


def _deadlocks(workflow: Workflow, same: list[Hold]) -> Iterator[list[Hold]]:
    """A hold that is written in this workflow, and one inside it."""
    outer: dict[tuple[JobRun, ...], Hold] = {}
    for hold in same:
        if holder := outer.get(()) or outer.get(hold.route[:1]):
            yield [holder, hold]
        elif hold.workflow is workflow:
            outer[hold.route] = hold


def _crowds(dry_run: DryRun, same: list[Hold]) -> Iterator[list[Hold]]:
    """Holds that part in the top workflow and overlap in time, and of which at least one is cancelled."""
    if not all(hold.route for hold in same):
        return  # a deadlock
    # Unknown outputs of different calls look alike without being so.
    sure = [h for h in same if h.value.is_known or not (h.run.owner.caller and h.value.from_kind(OriginKind.OUTPUT))]
    together: dict[Hashable, list[Hold]] = {}
    for hold in sure[:_MAX_COMPARED]:
        together.setdefault(len(sure) > 1 and _guards(dry_run, hold), []).append(hold)
    yield from filter(None, (_contest(dry_run, candidates) for candidates in together.values()))


def _contest(dry_run: DryRun, candidates: list[Hold]) -> list[Hold]:
    for first in candidates:
        leg = first.route[0]
        # A matrix that is computed at run time has any number of legs, which only a read of it can tell apart.
        is_blind = not first.value.from_kind(OriginKind.MATRIX)
        if leg.job.matrix and not leg.own_leg.is_exact and is_blind and _is_parallel(leg) and not first.is_queued:
            return [first]
        crowd = [first]
        for other in candidates:
            if all(_overlap(dry_run, member.route[0], other.route[0]) for member in crowd):
                crowd.append(other)
        # One holder runs and one waits; a third replaces the one that waits.
        is_lost = any(each.cancels for each in crowd) or (len(crowd) > 2 and not first.is_queued)
        if len(crowd) > 1 and is_lost:
            return crowd
    return []


def _is_parallel(leg: JobRun) -> bool:
    most = leg.job.strategy.text("max-parallel") if leg.job.strategy else None
    return most is None or (leg.value(most).number or 0) > 2


def _overlap(dry_run: DryRun, one: JobRun, other: JobRun) -> bool:
    if one.job is other.job:
        return one is not other and one.own_leg.is_exact and _is_parallel(one)
    graph = dry_run.graph(one.job.workflow)
    return not graph.depends_on(one.job, other.job) and not graph.depends_on(other.job, one.job)


def _guards(dry_run: DryRun, hold: Hold) -> Hashable:
    """The undecided conditions on the way to a holder. Holders with the same ones run together or not at all."""
    return frozenset().union(*(_conditions_before(dry_run, leg.owner, leg.job) for leg in hold.route))


@analysis
def _conditions_before(dry_run: DryRun, run: WorkflowRun, job: Job) -> frozenset[Hashable]:
    found = set()
    for each in (job, *dry_run.graph(job.workflow).ancestors(job)):
        if each.condition is not None:
            value = Place(run.header(each), all_goes_well=True).value(each.condition)
            if value.truth is None:
                # Outputs of different calls can look alike without being so.
                scope = run if value.from_kind(OriginKind.OUTPUT) else None
                found.add((run, each) if value.identity is None else (scope, value.identity))
    return frozenset(found)


def _is_contested(hold: Hold) -> bool:
    """Whether it is a workflow's own group that several runs share, and no constant lock that is shared on purpose."""
    known = concurrency()
    is_per_run = hold.reading(*known["new_in_every_run"], "github.workflow_ref")
    is_common = hold.event.name in known["start_many_workflows"]
    return not hold.route and bool(hold.text.expressions) and not is_per_run and is_common


def _namesakes(dry_run: DryRun, workflow: Workflow) -> Iterator[list[Hold]]:
    """Its cancelling group, and another workflow's that has the same name on the same event."""
    for ours in holds_in(dry_run, workflow) if workflow.concurrency else ():
        if not ours.cancels or not _is_contested(ours):
            continue
        by_name = _contested(dry_run, "concurrency" if len(dry_run.linted) > _MAX_SEARCHES else _clue(ours, workflow))
        for _, other, theirs in merge(*(by_name.get(name, ()) for name in ours.names), key=itemgetter(0)):
            if other is not workflow and _can_coincide(ours.event, theirs.event):
                yield [ours, theirs]


@analysis
def _contested(dry_run: DryRun, clue: str) -> dict[Hashable, list[tuple[int, Workflow, Hold]]]:
    """The contested groups of the workflows that hold some text, numbered in order, by each name they can have."""
    workflows = (each for each in dry_run.repository.mentioning(clue) if isinstance(each, Workflow))
    holds = ((each, hold) for each in workflows if each.concurrency for hold in holds_in(dry_run, each))
    found: dict[Hashable, list[tuple[int, Workflow, Hold]]] = {}
    for number, (workflow, hold) in enumerate(holds):
        for name in hold.names if _is_contested(hold) else ():
            found.setdefault(name, []).append((number, workflow, hold))
    return found


def _clue(hold: Hold, workflow: Workflow) -> str:
    """Text that any file with the same group has, so that the others need not be parsed."""
    if hold.reading("github.workflow"):
        return (workflow.name and workflow.name.literal) or "\0"
    start = hold.text.text[: hold.text.expressions[0].start]
    return start if len(start) > 2 else "concurrency"


def _can_coincide(one: Event, other: Event) -> bool:
    if one.name != other.name or one.trigger is None or other.trigger is None:
        return False
    if one.types and set(one.types).isdisjoint(other.types):
        return False
    ours, theirs = ({text.text for text in trigger.filter("branches")} for trigger in (one.trigger, other.trigger))
    return not (ours and theirs and ours.isdisjoint(theirs))
