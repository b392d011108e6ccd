"""The entry to every analysis of one repository."""

from collections.abc import Callable, Hashable, Iterator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

from wflint.analysis.calls import Calls
from wflint.analysis.dryrun.memo import distinct
from wflint.analysis.dryrun.runs import JobRun, WorkflowRun
from wflint.analysis.dryrun.scenarios import DryRun
from wflint.analysis.dryrun.steps import StepRun
from wflint.analysis.dryrun.timeline import Site
from wflint.analysis.job_graph import JobGraph
from wflint.analysis.repository import Repository
from wflint.analysis.settings import Settings
from wflint.expr.values import Value
from wflint.model.text import Text
from wflint.model.workflow import Action, Field, Job, Step, Workflow
from wflint.source.nodes import Document

_P = ParamSpec("_P")
_T = TypeVar("_T")
_UNANSWERED = object()


class Facts:
    """`linted` holds the files that rules run on; the rest of the repository is context."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self.repository = repository
        self.settings = settings
        self.calls = Calls(repository, settings)
        self.dry_run = DryRun(self.calls, settings)
        self.linted: list[Workflow | Action] = []
        self.cores = 1  # that the run may use
        self.answers: dict[Hashable, Any] = {}

    @property
    def documents(self) -> list[Document]:
        """All that has been parsed so far, here and in other repositories."""
        read = [*self.repository.loaded, *(definition for definition, _ in self.calls.foreign.values())]
        return [definition.document for definition in read]

    def graph(self, workflow: Workflow) -> JobGraph:
        return self.dry_run.graph(workflow)

    @overload
    def runs(self, subject: Workflow) -> list[WorkflowRun]: ...
    @overload
    def runs(self, subject: Job) -> list[JobRun]: ...
    @overload
    def runs(self, subject: Step) -> list[StepRun]: ...
    def runs(self, subject: Workflow | Job | Step) -> list[WorkflowRun] | list[JobRun] | list[StepRun]:
        """Every scenario in which it can run: one for each event, chain of calls and matrix leg."""
        if isinstance(subject, Workflow):
            return self.dry_run.workflow_runs(subject)
        if isinstance(subject, Job):
            return self.dry_run.job_runs(subject)
        return [StepRun(run, site) for site in self.dry_run.sites(subject) for run in self.dry_run.reaching(site)]

    def ask_job(self, job: Job, question: Callable[[JobRun], _T]) -> Iterator[tuple[JobRun, _T]]:
        """As `runs`, but scenarios that `question` cannot tell apart are asked once."""
        return distinct(self.dry_run.job_runs(job), question)

    def ask_step(self, step: Step, question: Callable[[StepRun], _T]) -> Iterator[tuple[StepRun, _T]]:
        for site in self.dry_run.sites(step):
            for run, answer in distinct(self.dry_run.reaching(site), _ask_at, site, question):
                yield StepRun(run, site), answer

    def values(self, field: Field) -> list[Value]:
        """The values that a field takes in the scenarios that evaluate it."""
        text: Text = field.text
        if field.step is not None:
            if text.is_condition:
                sites = self.dry_run.sites(field.step)
                return [value for site in sites for value in self.dry_run.conditions_at(site, text)]
            in_env = field.path[-2:-1] == ("env",)
            return [value for _, value in self.ask_step(field.step, lambda run: run.value(text, in_env))]
        job = field.job or (field.owner.job if isinstance(field.owner, Action) else field.owner.blank_job)
        is_before_legs = field.job is None or text.is_condition or field.path[2:3] == ("strategy",)
        runs = [run.header(job) for run in self.runs(job.workflow)] if is_before_legs else self.runs(job)
        return [value for _, value in distinct(runs, lambda run: run.value(text))]


def _ask_at(run: JobRun, site: Site, question: Callable[[StepRun], _T]) -> _T:
    return question(StepRun(run, site))


def analysis(compute: Callable[Concatenate[Facts, _P], _T]) -> Callable[Concatenate[Facts, _P], _T]:
    """Work out `compute(facts, *arguments)` once. For what depends on one scenario, use the run's `remember`."""

    @wraps(compute)
    def cached(facts: Facts, /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        key = (compute, arguments, *options.items()) if options else (compute, arguments)
        answer: _T = facts.answers.get(key, _UNANSWERED)
        if answer is _UNANSWERED:
            answer = facts.answers[key] = compute(facts, *arguments, **options)
        return answer

    return cached
