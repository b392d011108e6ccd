"""The write scopes that a run needs, down through composite actions and called workflows."""

from collections.abc import Iterator
from typing import NamedTuple

from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.tokens import UseToken
from wflint.model.parts import Trigger
from wflint.model.workflow import Job, Workflow
from wflint.project.project import analysis
from wflint.queries.security.trust import expects_forks, gates
from wflint.queries.token_use.credentials import has_job_token, may_inherit_credentials
from wflint.queries.token_use.forks import runs_for_forks
from wflint.queries.token_use.permissions import Token, token, written_for
from wflint.scenarios.memo import distinct
from wflint.scenarios.runs import MAX_CALL_DEPTH, JobRun, WorkflowRun
from wflint.source.file import Label


class TokenNeed(NamedTuple):
    """A step's `use` of the job's token, which takes `write` in any one of `scopes`.

    `is_sure`: without that the job fails whenever it gets to the step.
    """

    scopes: tuple[str, ...]
    use: UseToken
    is_sure: bool

    @property
    def label(self) -> Label:
        """The step, with what it does and the scope for that."""
        return self.use.name_span.label(f"{self.use.reason}, which needs `{self.scopes[-1]}: write`")

    def follows_merge(self, dry_run: DryRun) -> bool:
        """Whether the step runs only once a pull request is merged."""
        return any(gate.kind == "merge" for gate in gates(dry_run, self.use.run))

    @staticmethod
    def unmet(job: Job, dry_run: DryRun) -> list["TokenNeed"]:
        """Those that a job's token surely lacks in some scenario. A caller answers for the jobs that take its token."""

        def lacking(run: JobRun) -> list[TokenNeed]:
            if written_for(job) is None and run.workflow_run.caller is not None:
                return []
            return _needs(dry_run, run, token(run))

        return [need for _, some in dry_run.ask_job(job, lacking) for need in some] if _may_use(dry_run, job) else []

    @staticmethod
    def refused_to_forks(workflow: Workflow, dry_run: DryRun) -> Iterator[tuple[Trigger, list["TokenNeed"]]]:
        """Each trigger on which a fork's pull request gets to some with its read-only token, and one for each use."""
        for run in dry_run.runs(workflow) if any(map(expects_forks, workflow.triggers.values())) else ():
            trigger = run.event.trigger if run.caller is None else None
            if trigger and expects_forks(trigger) and (refused := _of_workflow(dry_run, run, None)):
                yield trigger, refused


@analysis
def _may_use(dry_run: DryRun, job: Job, depth: int = 0) -> bool:
    """A cheap test: false only if no step of the job, or of one that it calls, uses a token."""
    if (callee := dry_run.calls.callee(job)) is not None:
        return depth < MAX_CALL_DEPTH and any(_may_use(dry_run, each, depth + 1) for each in callee.all_jobs)
    return any(UseToken.only(site.step) for site in dry_run.timeline(job).sites)


def _needs(dry_run: DryRun, run: JobRun, held: Token | None) -> list[TokenNeed]:
    """Those that a token surely lacks. None stands for that of a fork's pull request."""
    if run.job.uses is None:
        return [need for need in _own_needs(dry_run, run, held) if held or _binds_forks(dry_run, need)]
    return _of_workflow(dry_run, run.called, held) if run.called else []


def _of_workflow(dry_run: DryRun, run: WorkflowRun, held: Token | None) -> list[TokenNeed]:
    """A job with a `permissions` block answers for itself, but no block lifts a fork's token."""
    found: dict[object, TokenNeed] = {}
    for job in run.workflow.all_jobs:
        if (held is None or written_for(job) is None) and _may_use(dry_run, job) and run.can_run(job):
            for _, inner in distinct(run.legs(job), lambda leg: _needs(dry_run, leg, held)):
                for need in inner:
                    found.setdefault((need.use.name_span, held is None or (need.scopes, need.is_sure)), need)
    return list(found.values())


def _own_needs(dry_run: DryRun, run: JobRun, held: Token | None) -> Iterator[TokenNeed]:
    for use in UseToken.in_job(run):
        needs = (tuple(need.split("|")) for need in use.needs)
        lacking = [need for need in needs if held is None or all(held.allows(each, "write") is False for each in need)]
        if not lacking:
            continue
        # A switch of unknown value that would turn the use off is mostly there to do so.
        switches = (each for each in use.listed.get("if", ()) if "!=" in each)
        if use.step.inputs.is_open or not all(map(use.holds, switches)) or not has_job_token(dry_run, use):
            continue
        if not use.free_on or use.free_on != run.event_name:
            is_sure = use.is_certain and not use.is_tolerated and not (use.free_on and run.event_name is None)
            is_sure = is_sure and not use.only_warns and not may_inherit_credentials(dry_run, use)
            yield from (TokenNeed(scopes, use, is_sure) for scopes in lacking)


def _binds_forks(dry_run: DryRun, need: TokenNeed) -> bool:
    """Whether a read-only token would spoil the run, rather than being expected or got around."""
    use = need.use
    is_likely = need.is_sure or (use.through != "registry" and not use.fallback and use.applies)
    return bool(is_likely) and not use.suits_forks and not use.is_tolerated and runs_for_forks(dry_run, use.run)
