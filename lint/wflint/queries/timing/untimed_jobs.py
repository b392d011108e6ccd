"""The jobs of a workflow that set no timeout, by what a hang would cost."""

import math
from typing import Literal, NamedTuple, get_args

from wflint.catalog import entries
from wflint.catalog.runners import runners
from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.code import UseProgram
from wflint.effects.resolver import as_written
from wflint.model.workflow import Job, Step, Workflow
from wflint.project.project import analysis
from wflint.queries.machines.devices import JobDevices
from wflint.queries.timing.timeouts import runner_ceiling
from wflint.scenarios.runners import Runner
from wflint.scenarios.runs import JobRun
from wflint.source.edits import Edit

Cost = Literal["none", "rented", "own", "accelerator"]
_STEP_MARGIN = 15


class UntimedJob(NamedTuple):
    """A job with no `timeout-minutes`. `runner` is the dearest that it may get, and `run` a scenario in which it does.

    `cost` is what a hang holds: an 'accelerator', another runner of one's 'own', or one that is 'rented' or unknown.
    It is 'none', with no `run`, for a job that never runs or whose image has a short limit of its own.
    `maximum` is the shortest limit that the config sets for any of its runners. `is_forgotten_test`: it runs tests on a
    rented runner with no limit at all, in a workflow that limits other jobs.
    """

    job: Job
    cost: Cost = "none"
    runner: Runner = Runner()
    run: JobRun | None = None
    maximum: float = math.inf
    is_forgotten_test: bool = False

    @property
    def minutes(self) -> int:
        """How long a hang lasts."""
        return runners()["minutes"]["default"]

    @property
    def has_step_limits(self) -> bool:
        """Whether some of its steps have a timeout."""
        return any(step.timeout for step in self.job.steps)

    @property
    def is_one_of_several(self) -> bool:
        """Whether the job has other known runners too, so that a condition may rule this one out."""
        return self.run is not None and sum(not each.is_unknown for each in self.run.runner.possible) > 1

    @property
    def is_debug_session(self) -> bool:
        """Whether it is only ever started by hand, and always opens a shell."""
        always = (as_written(step) for step in self.job.steps if step.condition is None)
        return self.job.workflow.triggers.keys() == {"workflow_dispatch"} and any(
            wait.entry.get("is_debug_shell") for step in always for wait in step.effects.get("Wait", ())
        )

    def add_timeout(self) -> Edit | None:
        """An edit with the limit that its steps' own add up to, or else the config's. No number is ever guessed."""
        steps = [step.timeout.scalar.value for step in self.job.steps if step.timeout]
        if self.run is None or not all(isinstance(each, float) and math.isfinite(each) for each in steps):
            return None
        needed = sum(each for each in steps if isinstance(each, float)) + (_STEP_MARGIN if steps else 0)
        is_bounded = steps and all(step.timeout or _only_prepares(step) for step in self.job.steps)
        minutes = needed if is_bounded else self.maximum
        is_useful = needed <= minutes <= self.maximum and minutes < self.minutes
        return self.job.add({"timeout-minutes": math.ceil(minutes)}, after="runs-on") if is_useful else None


def _only_prepares(step: Step) -> bool:
    """GitHub's own checkout, setup, cache and artifact actions, for which the margin leaves room."""
    entry = entries.action(step.action_name)
    return step.uses is not None and step.uses.owner == "actions" and not entry.get("code_inputs")


@analysis
def untimed_jobs(dry_run: DryRun, workflow: Workflow) -> list[UntimedJob]:
    found, limits_others = [], any(job.timeout for job in workflow.all_jobs)
    for job in workflow.all_jobs:
        # A misspelt key is another mistake.
        if job.runs_on is None or job.uses or any(key.lower().startswith("timeout") for key in job.keys):
            continue
        choices = [each for _, some in dry_run.ask_job(job, _choices) for each in some] if workflow.triggers else []
        dearest = max(choices, key=lambda each: get_args(Cost).index(each.cost), default=UntimedJob(job))
        maxima = (dry_run.settings.timeout_cap(each.runner.category) or math.inf for each in choices)
        each = dearest._replace(maximum=min(maxima, default=math.inf))
        if limits_others and each.cost == "rented" and not each.has_step_limits and each.maximum >= each.minutes:
            each = each._replace(is_forgotten_test=any(tests for _, tests in dry_run.ask_job(job, _runs_tests)))
        found.append(each)
    return found


def _choices(run: JobRun) -> list[UntimedJob]:
    found = []
    for runner in run.runner.possible:
        is_present = runner.accelerator.is_present
        if is_present or (is_present is None and JobDevices(run).is_expected):
            found.append(UntimedJob(run.job, "accelerator", runner, run))
        elif runner_ceiling(runner) >= runners()["minutes"]["default"]:
            is_own = runner.category == "self-hosted" and not runner.provider
            found.append(UntimedJob(run.job, "own" if is_own else "rented", runner, run))
        else:
            found.append(UntimedJob(run.job, "none", runner))
    return found


def _runs_tests(run: JobRun) -> bool:
    """A program that the catalog does not know runs tests if it is told to `test`."""
    return any(
        not use.entry.get("is_linter")
        if (role := use.invocation.role) == "test"
        else role != "quiet" and [word.literal for word in use.invocation.words[1:2]] == ["test"]
        for use in UseProgram.in_job(run)
    )
