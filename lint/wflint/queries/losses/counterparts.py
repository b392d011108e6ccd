"""Find, on the old side of a change, the job or step that one of the new side continues."""

import re
from collections.abc import Callable, Hashable

from wflint.effects.dry_run import DryRun
from wflint.model.workflow import Action, Definition, Job, Step, Workflow
from wflint.project.project import analysis
from wflint.queries.scripts.environment import variants
from wflint.scenarios.timeline import Site


def _body(step: Step) -> Hashable:
    return (
        step.run.text if step.run else (step.action_name or step.title, *(each.text for each in step.inputs.values()))
    )


# The closest first.
_LIKENESSES: tuple[Callable[[Step], Hashable], ...] = (
    lambda step: (step.title, _body(step)),
    _body,
    lambda step: step.id and step.id.text,
    lambda step: step.title,
)


@analysis
def _old_files(after: DryRun, before: DryRun, definition: Definition) -> list[Workflow | Action]:
    """The same file, or else the workflows that are gone."""
    old, new = before.repository, after.repository
    if path := old.find(new.relative(definition.file.path)):
        return [old.definition(path)]
    gone = (path for path in old.workflow_paths if not new.find(old.relative(path)))
    return list(map(old.definition, gone)) if isinstance(definition, Workflow) else []


def _old_jobs(after: DryRun, before: DryRun, job: Job) -> list[Job]:
    return [old for each in _old_files(after, before, job.action or job.workflow) for old in each.all_jobs]


@analysis
def old_job(after: DryRun, before: DryRun, job: Job) -> Job | None:
    """The one with its id, or else the one that is gone and had most of its steps."""
    olds, bodies = _old_jobs(after, before, job), set(map(_body, job.steps))

    def likeness(old: Job) -> float:
        theirs = set(map(_body, old.steps))
        return len(bodies & theirs) / max(1, len(bodies | theirs))

    for old in olds:
        if old.id == job.id and old.node.file.path == job.node.file.path:
            return old
    gone = [old for old in olds if old.id == job.id or old.id.lower() not in job.workflow.jobs]
    return max((old for old in gone if likeness(old) >= 0.5), key=likeness, default=None)


def old_sites(after: DryRun, before: DryRun, site: Site) -> list[Site]:
    """The steps of the same job that are most like it, or else the very same step in a job that has lost it."""
    job, step = site.timeline.job, site.step
    own = old_job(after, before, job)
    sites = before.timeline(own).sites if own else []
    for likeness in _LIKENESSES:
        if (key := likeness(step)) and (found := [each for each in sites if likeness(each.step) == key]):
            return found
    for old in _old_jobs(after, before, job):
        now = job.workflow.jobs.get(old.id.lower())
        found = [each for each in before.timeline(old).sites if _body(each.step) == _body(step)]
        if found and not (now and any(_body(each.step) == _body(step) for each in after.timeline(now).sites)):
            return found
    return []


@analysis
def is_unchanged(after: DryRun, before: DryRun, job: Job) -> bool:
    """Whether the job, its workflow's settings, its callers and all the code that it runs read as they did."""
    old = old_job(after, before, job)
    if old is None or old.node.span.text.rstrip() != job.node.span.text.rstrip():
        return False
    files = {site.step.span.file for site in after.timeline(job).sites} - {job.node.file}
    runs = (run for site in after.timeline(job).sites for run in variants(after, site))
    files |= {frame.text.span.file for run in runs for frame in run.resolved.frames} - {job.node.file}
    for file in files.difference(after.calls.foreign):
        if before.repository.read(after.repository.relative(file.path)) is not file:
            return False
    # An alias or a computed matrix brings in text of other jobs.
    is_open = re.search(r"[-:] +\*[\w-]+", job.node.span.text) or (job.matrix and "needs." in job.matrix.node.span.text)
    if is_open and old.workflow is not job.workflow:
        return False
    return _context(before, old.workflow) == _context(after, job.workflow)


@analysis
def _context(dry_run: DryRun, workflow: Workflow) -> list[str]:
    """What a job can take from outside: its workflow's other keys, and the calls that lead to it."""
    texts = [entry.value.span.text.rstrip() for key, entry in workflow.node.entries.items() if key != "jobs"]
    for definition in [workflow, *dry_run.calls.using([workflow])] if workflow.call else ():
        callers = dry_run.calls.callers(definition) if isinstance(definition, Workflow) else []
        texts += [job.node.span.text.rstrip() for job in callers]
    return texts


@analysis
def is_run_unchanged(after: DryRun, before: DryRun, workflow: Workflow) -> bool:
    """Whether all the workflows and actions that share a run with this one are the same files."""
    return all(
        before.repository.read(after.repository.relative(each.file.path)) is each.file
        for each in sharing_run(after, workflow)
        if each.file not in after.calls.foreign
    )


def sharing_run(dry_run: DryRun, workflow: Workflow) -> list[Workflow | Action]:
    """The workflow, those that call it, and all that any of them uses."""
    workflows = [workflow, *dry_run.calls.using([workflow])]
    return [*workflows, *dry_run.calls.used_by(workflows)]


@analysis
def deletes_files(after: DryRun, before: DryRun) -> bool:
    # No question of the run's record: `engine/changes.py` sees to it that the record covers deletions.
    return not set(after.repository.listing).issuperset(before.repository.listing)
