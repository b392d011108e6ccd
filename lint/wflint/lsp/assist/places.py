"""Where in a workflow or an action something stands, and the scenarios that evaluate it there."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wflint.effects.dry_run import DryRun
from wflint.engine.targets import is_lintable
from wflint.model.text import Text
from wflint.model.workflow import Action, Field, Job, Step, Workflow
from wflint.scenarios.contexts import Place
from wflint.source.file import SourceFile
from wflint.source.nodes import KeyPath, Scalar

MAX_SCENARIOS = 4096


def is_config(path: Path) -> bool:
    return path.name in ("wflint.yml", "wflint.yaml") and path.parent.name != "workflows"


def is_assisted(file: SourceFile, as_config: bool) -> bool:
    """`as_config` is for a config of any name, as one that is extended."""
    return not file.is_too_large and (as_config or is_config(file.path) or is_lintable(file))


def job_at(definition: Workflow | Action, path: KeyPath) -> Job | None:
    return next((job for job in definition.all_jobs if path[: len(job.path)] == job.path), None)


def step_at(definition: Workflow | Action, path: KeyPath) -> Step | None:
    job = job_at(definition, path)
    return next((step for step in job.steps if path[: len(step.path)] == step.path), None) if job else None


def field_at(definition: Workflow | Action, path: KeyPath, expression: str) -> Field:
    """The field that this place would be if it held the expression."""
    source = f"${{{{ {expression} }}}}"
    scalar = Scalar(SourceFile(definition.file.path, source), 0, len(source), source, source, "")
    return Field(Text(scalar), path, definition, job_at(definition, path), step_at(definition, path))


def places(dry_run: DryRun, field: Field, most: int = MAX_SCENARIOS) -> list[Place]:
    """One for each event, chain of calls, leg and use of a composite action. Imagined callers come last."""
    return sorted(islice(_places(dry_run, field), most), key=lambda place: place.run.owner.event.name is None)


def _places(dry_run: DryRun, field: Field) -> Iterator[Place]:
    owner, step = field.owner, field.step
    if step is not None:
        is_condition, sees_env = field.path[len(step.path) :] == ("if",), field.path[-2:-1] != ("env",)
        for site in dry_run.sites(step):
            for run in dry_run.arriving(site) if is_condition else dry_run.reaching(site):
                yield Place(run, site, sees_step_env=sees_env)
    elif isinstance(owner, Action):
        for site in dry_run.sites(owner.steps[0]) if owner.steps else ():
            yield from (Place(run, scope=site.scope) for run in dry_run.arriving(site))
        if not owner.steps:
            yield from map(Place, dry_run.runs(owner.job))
    elif field.job is None or field.path[2:3] in (("if",), ("strategy",)):
        yield from (Place(run.header(field.job or owner.blank_job)) for run in dry_run.runs(owner))
    else:
        yield from map(Place, dry_run.runs(field.job))
