"""Whether a step keeps out of the way when a fork's pull request starts the run."""

from collections.abc import Iterator

from wflint.effects.dry_run import DryRun
from wflint.effects.steps import StepRun
from wflint.expr.origins import OriginKind
from wflint.expr.values import Value
from wflint.queries.security.trust import gates
from wflint.scenarios.runs import JobRun

# What tells a fork's pull request from others, besides the gates that `trust` knows.
_TELLING = ("head.repo", "head_ref", "head.ref", "head.label", "actor", "login", "author_association")


def runs_for_forks(dry_run: DryRun, run: StepRun) -> bool:
    """False also where a condition on the way depends on something that might be a test for forks."""
    if may_test_for_forks(dry_run, run):
        return False
    text = " ".join(frame.text.text for frame in run.resolved.frames if frame.script or run.step.run).lower()
    return "fork" not in text and "head.repo" not in text


def may_test_for_forks(dry_run: DryRun, run: JobRun | StepRun) -> bool:
    """Whether a gate or a condition on the way does, or depends on something that might."""
    if any(gate.kind in ("origin", "author", "check") for gate in gates(dry_run, run)):
        return True
    for value in conditions(dry_run, run):
        if value.from_kind(OriginKind.OUTPUT) and not value.from_kind(OriginKind.ACTION_OUTPUT):
            return True  # a script decides
        for origin in value.origins:
            if origin.kind in (OriginKind.SECRET, OriginKind.VARIABLE) or any(w in origin.name for w in _TELLING):
                return True
    return False


def conditions(dry_run: DryRun, run: JobRun | StepRun) -> Iterator[Value]:
    """The value of each `if` on the way: of the step, its job, what that needs, and the callers."""
    if isinstance(run, StepRun):
        for site in (run.site, *run.site.callers):
            if site.step.condition:
                yield StepRun(run.job_run, site).value(site.step.condition)
        run = run.job_run
    for link in (*run.workflow_run.chain, run):
        for job in (link.job, *dry_run.graph(link.job.workflow).ancestors(link.job)):
            if job.condition:
                yield link.workflow_run.header(job).value(job.condition)
