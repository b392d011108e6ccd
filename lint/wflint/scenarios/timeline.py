"""A job's steps in the order in which they run, with composite actions opened up."""

from typing import Any

from wflint.model.workflow import Action, Job, Step
from wflint.project.calls import Calls
from wflint.shell.exports import ENV

MAX_COMPOSITE_DEPTH = 9
_MAX_NESTED_SITES = 2000


class StepScope:
    """One list of steps: a job's own, or a composite action's at the site that uses it."""

    __slots__ = ("job", "caller", "sites", "end")

    def __init__(self, job: Job, caller: "Site | None") -> None:
        self.job = job
        self.caller = caller
        self.sites: list[Site] = []
        self.end = 0  # the order of the first site after its last

    @property
    def action(self) -> Action | None:
        return self.job.action


class Site:
    """A step at one place of one timeline. `inner` holds the steps of the composite action that it uses."""

    __slots__ = ("step", "scope", "timeline", "order", "inner", "is_conditional", "resolution", "varies")

    def __init__(self, step: Step, scope: StepScope, timeline: "Timeline") -> None:
        self.step = step
        self.scope = scope
        self.timeline = timeline
        self.order = len(timeline.sites)
        self.inner: StepScope | None = None
        self.resolution: Any = None  # kept here by the resolver, where it is the same in every scenario
        self.varies = False  # it has been resolved, and other scenarios may resolve it otherwise
        self.is_conditional: bool = bool(step.condition or (scope.caller and scope.caller.is_conditional))

    @property
    def callers(self) -> list["Site"]:
        """The sites of the composite actions around it, innermost first."""
        caller = self.scope.caller
        return [caller, *caller.callers] if caller else []


class Timeline:
    def __init__(self, job: Job, calls: Calls) -> None:
        self.job = job
        self.sites: list[Site] = []
        self.before = StepScope(job, None)  # where the job's and the workflow's `env` are evaluated
        self.scope = self._add(job, None, calls)
        self._env_writers: dict[str | None, list[Site]] | None = None

    def _add(self, job: Job, caller: Site | None, calls: Calls) -> StepScope:
        scope = StepScope(job, caller)
        for step in job.steps:
            site = Site(step, scope, self)
            scope.sites.append(site)
            self.sites.append(site)
            action = calls.action(step)
            if action is None or not action.is_composite or not _can_nest(site, action):
                continue
            if len(self.sites) < len(self.job.steps) + _MAX_NESTED_SITES:
                site.inner = self._add(action.job, site, calls)
            else:
                calls.gaps.record(
                    self.job.span, f"the steps of this job's actions, past the first {_MAX_NESTED_SITES:,}"
                )
        scope.end = len(self.sites)
        return scope

    def env_writers(self, name: str | None) -> list[Site]:
        """The sites whose script writes this name to `GITHUB_ENV`; for None, names that cannot be told."""
        if self._env_writers is None:
            self._env_writers = {}
            for site in self.sites:
                for written in dict.fromkeys(export.name for export in site.step.exports if export.target == ENV):
                    self._env_writers.setdefault(written, []).append(site)
        return self._env_writers.get(name, [])


def _can_nest(site: Site, action: Action) -> bool:
    """Whether the runner would open the action there."""
    around = [site, *site.callers]
    return len(around) <= MAX_COMPOSITE_DEPTH and all(outer.scope.action is not action for outer in around)
