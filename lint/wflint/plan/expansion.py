"""Expand one run of a workflow into its jobs, through every call and matrix."""

from typing import NamedTuple

import networkx

from wflint.effects.dry_run import DryRun
from wflint.expr.values import UNKNOWN, Value
from wflint.model.text import Text
from wflint.model.workflow import Job
from wflint.plan import reasons, undecided
from wflint.plan.borrowed import token_levels
from wflint.plan.exclusion import Demands, demands, most_together
from wflint.plan.legs import plan_leg
from wflint.plan.model import Amount, Costs, Explanation, Gate, LongestPath, PlannedJob, PlannedRun, least, most
from wflint.plan.question import Question
from wflint.plan.spelling import spell
from wflint.queries.check_names import MAX_RUNS, check_name, fault
from wflint.scenarios.contexts import Place
from wflint.scenarios.runs import JobRun, Reach, WorkflowRun
from wflint.source.nodes import Node
from wflint.static.matrix import Leg


class _Caller(NamedTuple):
    """What a call hands down to the callee's jobs. For the top workflow, `id` and `name` are empty."""

    id: str
    name: str
    reach: Reach
    reason: str
    is_one: bool = True
    demands: Demands = frozenset()
    undecided: tuple[str, ...] = ()


class _Place:
    def __init__(self, job: Job, after: tuple[str, ...]) -> None:
        self.job = job
        self.reach = Reach.NEVER
        self.after = after
        self.runs: list[PlannedRun] = []
        self.ends: tuple[str, ...] = ()  # of a call that was followed: the callee's last jobs


class Expansion:
    def __init__(self, dry_run: DryRun, run: WorkflowRun, reach: Reach, question: Question) -> None:
        self.dry_run = dry_run
        self.explained: list[Explanation] = []
        self._question = question
        self._path = dry_run.repository.relative(run.workflow.file.path)
        self._demanded: list[tuple[Demands, Costs]] = []
        self._places: dict[str, _Place] = {}
        self._count = 0
        self.longest_path = self._expand(run, _Caller("", "", reach, ""))

    @property
    def at_most(self) -> Costs:
        return most_together(self._demanded)

    @property
    def jobs(self) -> tuple[PlannedJob, ...]:
        return tuple(self._job(id, place) for id, place in self._places.items())

    def _job(self, id: str, place: _Place) -> PlannedJob:
        job, file = place.job, place.job.workflow.file
        caller = id.rpartition("/")[0]
        after = [end for need in place.after for end in self._ends(need)] or ([caller] if caller else [])
        return PlannedJob(
            id,
            self.dry_run.repository.relative(file.path),
            job.span.line,
            max(job.span.line, file.position(max(0, job.node.end - 1))[0]),
            place.reach,
            job.uses.text.text if job.uses else None,
            tuple(after),
            tuple(place.runs),
        )

    def _ends(self, id: str) -> list[str]:
        return [end for last in self._places[id].ends for end in self._ends(last)] or [id]

    def _expand(self, run: WorkflowRun, caller: _Caller) -> LongestPath:
        graph = self.dry_run.graph(run.workflow)
        ids = {job: _join(caller.id, _segment(job), "/") for job in graph.jobs}
        taking: dict[Job, LongestPath] = {}
        demanded: dict[Job, Demands] = {}
        for job in _in_written_order(run, self.dry_run):
            if ids[job] not in self._places:
                self._places[ids[job]] = _Place(job, tuple(ids[need] for need in graph.needs[job]))
            follows_needs = not (job.condition and job.condition.has_status_function)
            inherited = (demanded[need] for need in graph.needs[job] if follows_needs)
            demanded[job] = caller.demands.union(demands(Place(run.header(job)), job.condition), *inherited)
            taking[job] = self._expand_job(run, job, ids[job], caller._replace(demands=demanded[job]))
        if caller.id:
            self._places[caller.id].ends = tuple(ids[job] for job in graph.jobs if not graph.dependants[job])
        return _longest(graph.needs, taking)

    def _expand_job(self, run: WorkflowRun, job: Job, id: str, caller: _Caller) -> LongestPath:
        place, (reach, reason) = self._places[id], reasons.verdict(run, job)
        header = run.header(job)
        reach, reason = least(reach, caller.reach), reason or caller.reason
        place.reach = most(place.reach, reach)
        if reach is Reach.NEVER:
            cause = "" if run.can_run(job) else reasons.cause_of_skip(run, job)
            place.runs.append(PlannedRun(_join(caller.name, _title(header), " / "), reach, reason, cause=cause))
            self._explain(header, id, place.runs[-1])
            return LongestPath()
        waiting = caller.undecided + self._options(header, job.condition)
        paths = []
        for leg in run.legs(job):
            here = _Caller(
                id, _join(caller.name, _title(leg), " / "), reach, reason, caller.is_one, caller.demands, waiting
            )
            if job.strategy and not leg.own_leg.is_exact:
                here = here._replace(reach=Reach.MAYBE, reason=reason or "its matrix is computed", is_one=False)
                here = here._replace(undecided=waiting + self._options(header, job.strategy.node))
            paths.append(self._expand_leg(leg, place, here))
        return _side_by_side(run, job, paths)

    def _expand_leg(self, leg: JobRun, place: _Place, here: _Caller) -> LongestPath:
        self._count += 1
        called = leg.call() if leg.job.uses and self._count < MAX_RUNS else None
        if called is not None and called.workflow.call and not fault(self.dry_run, called):
            self._explain(leg, here.id, PlannedRun(here.name, here.reach, here.reason, undecided=here.undecided))
            return self._expand(called, here)
        is_cut = leg.job.uses is not None and self._count >= MAX_RUNS
        unfollowed = "too many jobs to expand" if is_cut else "the called workflow is not at hand or not valid"
        reason = _join(here.reason, unfollowed, "; ") if leg.job.uses else here.reason
        planned = plan_leg(leg, here.name, here.reach, reason, here.is_one)
        planned = planned._replace(undecided=tuple(dict.fromkeys(here.undecided + self._unknowns(leg, planned))))
        place.runs.append(planned)
        self._demanded.append((here.demands, planned.costs))
        self._explain(leg, here.id, planned)
        return LongestPath(Amount.of(planned.timeout_minutes), (here.id,))

    def _options(self, run: JobRun, node: Node | Text | None) -> tuple[str, ...]:
        return tuple(undecided.deciding_options(run, node, self._question.given.changed is not None))

    def _unknowns(self, leg: JobRun, planned: PlannedRun) -> tuple[str, ...]:
        """What would tell the machine and the timeout of a leg."""
        job = leg.job
        if job.uses:
            return (
                (f"--repo {'/'.join(job.uses.name.split('/')[:2])}=PATH",)
                if job.uses.kind == "remote" and leg.call() is None
                else ()
            )
        machine = self._options(leg, job.runs_on.node) if job.runs_on else ()
        if (
            not machine
            and planned.is_one
            and planned.runner
            and None in (m.accelerator.quantity for m in leg.runner.possible)
        ):
            machine = (undecided.runner_entry(planned.runner),)
        return machine + self._options(leg, job.timeout)

    def _explain(self, leg: JobRun, id: str, planned: PlannedRun) -> None:
        is_skipped = planned.reach is Reach.NEVER
        if not is_asked_about(self._question, self._path, id, is_skipped):
            return
        links = (*leg.owner.chain, leg)
        gates = (
            Gate(
                each.job.id,
                tuple(reasons.operands(each.owner, each.job)),
                tuple(reasons.skipped_before(each.owner, each.job)),
            )
            for each in links
        )
        # A skipped job reports under its name as written, as its matrix is never expanded.
        own = (leg.job.name.text if leg.job.name else leg.job.id) if is_skipped else check_name(leg, spell)
        check = " / ".join([*(check_name(each, spell) for each in links[:-1]), own])
        token = None if is_skipped else token_levels(leg)
        levels = None if token is None else tuple(token.items())
        is_reported = is_skipped or not leg.job.uses
        self.explained.append(
            Explanation(self._path, id, planned, tuple(gates), check if is_reported else None, levels)
        )


def is_asked_about(question: Question, path: str, id: str, is_skipped: bool) -> bool:
    """`--job` takes an id or its last parts, perhaps after `FILE:`. A skipped call answers for the jobs inside it."""
    if question.job is None:
        return False
    file, _, wanted = question.job.lower().rpartition(":")
    is_named = f"/{id.lower()}".endswith(f"/{wanted}") or (is_skipped and wanted.startswith(f"{id.lower()}/"))
    return is_named and (not file or f"/{path.lower()}".endswith(f"/{file}"))


def _in_written_order(run: WorkflowRun, dry_run: DryRun) -> list[Job]:
    """Each job after those it needs, and otherwise as in the file."""
    graph = dry_run.graph(run.workflow)
    if len(graph.jobs) == 1:
        return graph.jobs
    return list(networkx.lexicographical_topological_sort(graph.digraph().reverse(), key=lambda job: job.key.start))


def _segment(job: Job) -> str:
    """A valid id has no `/`, and an invalid one must not pass for a job inside a call."""
    return job.id.replace("/", "\u2215") or "?"


def _join(first: str, second: str, separator: str) -> str:
    return first + separator + second if first else second


def _title(leg: JobRun) -> str:
    """Its `name` where that is known, with what sets the leg apart."""
    job = leg.job
    name = leg.value(job.name).text if job.name else None
    cells = Leg({key: _readable(value) for key, value in leg.own_leg.values.items()})
    label = cells.label if not (name and job.name and job.name.reads("matrix")) else ""
    return " ".join(f"{name or job.id} {f'({label})' if label else ''}".split())


def _readable(cell: Value) -> Value:
    """Of several possible values, an empty one is shown as quotes, and an unknown one stands for them all."""
    if len(cell.options) == 1:
        return cell
    return Value(tuple("''" if each in ("", None) else each for each in cell.options)) if cell.is_known else UNKNOWN


def _side_by_side(run: WorkflowRun, job: Job, paths: list[LongestPath]) -> LongestPath:
    """With `max-parallel`, legs start in order as places come free."""
    slowest = max(paths, key=lambda path: path.minutes)
    minutes, unknown = slowest.minutes.known, sum(path.minutes.unknown for path in paths)
    limit = job.strategy.text("max-parallel") if job.strategy else None
    if limit is not None:
        width = run.header(job).value(limit).number
        if width is None or run.matrix(job).size is None:
            unknown += 1
        elif 1 <= width < len(paths):
            lanes = [0.0] * int(width)
            for path in paths:
                lanes[lanes.index(min(lanes))] += path.minutes.known
            minutes = max(lanes)
    return LongestPath(Amount(minutes, unknown), slowest.jobs)


def _longest(needs: dict[Job, list[Job]], taking: dict[Job, LongestPath]) -> LongestPath:
    """A job of unknown length leaves the answer open wherever it stands, as it might outlast the rest."""
    if len(taking) == 1:
        return next(iter(taking.values()))
    graph: networkx.DiGraph[Job | str] = networkx.DiGraph()
    for job, path in taking.items():
        # A little weight keeps a job of unknown length on the path that it ends.
        weight = path.minutes.known + 1e-6 * bool(path.jobs)
        sources: list[Job | str] = [*needs[job]] or ["start"]
        graph.add_weighted_edges_from((source, job, weight) for source in sources)
    chain = [taking[job] for job in networkx.dag_longest_path(graph) if isinstance(job, Job)]
    minutes = Amount(sum(path.minutes.known for path in chain), sum(path.minutes.unknown for path in taking.values()))
    return LongestPath(minutes, tuple(id for path in chain for id in path.jobs))
