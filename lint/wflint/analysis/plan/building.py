"""Plan one event over a repository's workflows."""

import posixpath

from wflint.analysis.dryrun.runs import Reach, WorkflowRun
from wflint.analysis.facts import Facts
from wflint.analysis.plan.expansion import Expansion, fault
from wflint.analysis.plan.legs import UNKNOWN_COSTS
from wflint.analysis.plan.model import Amount, Costs, LongestPath, Plan, PlannedWorkflow
from wflint.analysis.plan.starts import Question, check_inputs, event_for, follows, start
from wflint.analysis.reusable.dispatches import display_name
from wflint.model.workflow import Workflow
from wflint.wording import plural

_MAX_FOLLOWERS = 3  # levels of `workflow_run`, after which GitHub stops


def make_plan(facts: Facts, workflows: list[Workflow], question: Question) -> Plan:
    """Raises UsageError for inputs that do not fit."""
    event = question.event
    check_inputs([each.triggers[event] for each in workflows if event in each.triggers], question.inputs)
    planned: dict[Workflow, PlannedWorkflow] = {}
    for workflow in workflows:
        if workflow.document.root is None:
            planned[workflow] = _unknown(facts, workflow, event)
        elif event in workflow.triggers:
            planned[workflow] = _plan(facts, workflow, question, *start(workflow.triggers[event], question.ref))
    paths = {workflow: _extended(LongestPath(), each) for workflow, each in planned.items()}
    latest = [workflow for workflow, each in planned.items() if each.jobs]
    for _ in range(_MAX_FOLLOWERS):
        latest = _add_followers(facts, workflows, latest, planned, paths)
    longest = max(paths.values(), key=lambda path: path.minutes, default=LongestPath())
    unknown = sum(each.longest_path.minutes.unknown for each in planned.values())
    return Plan(
        event,
        question.ref,
        tuple(question.inputs.items()),
        tuple(planned.values()),
        LongestPath(Amount(longest.minutes.known, unknown), longest.jobs),
        Costs.sum(each.costs for each in planned.values()),
        has_prices=any("cost-per-hour" in runner for runner in facts.settings.runners.values()),
    )


def _add_followers(
    facts: Facts,
    workflows: list[Workflow],
    leaders: list[Workflow],
    planned: dict[Workflow, PlannedWorkflow],
    paths: dict[Workflow, LongestPath],
) -> list[Workflow]:
    """Plan, once each, the workflows that these set off through `workflow_run`."""
    added = []
    for workflow in workflows:
        before = [leader for leader in leaders if follows(workflow, leader)] if workflow not in planned else []
        if before:
            others = f" and {plural(len(before) - 1, 'other')}" if len(before) > 1 else ""
            reason = f"follows {display_name(before[0])}{others}"
            planned[workflow] = _plan(facts, workflow, Question("workflow_run", None, {}), Reach.MAYBE, reason)
            paths[workflow] = _extended(
                max((paths[each] for each in before), key=lambda p: p.minutes), planned[workflow]
            )
            added.append(workflow)
    return added


def _extended(path: LongestPath, workflow: PlannedWorkflow) -> LongestPath:
    own, name = workflow.longest_path, posixpath.basename(workflow.path)
    return LongestPath(Amount.sum([path.minutes, own.minutes]), (*path.jobs, *(f"{name}:{id}" for id in own.jobs)))


def _heading(facts: Facts, workflow: Workflow, event: str, reach: Reach, reason: str) -> PlannedWorkflow:
    name = (workflow.name and workflow.name.literal) or workflow.file.path.name
    return PlannedWorkflow(name, facts.repository.relative(workflow.file.path), event, reach, reason)


def _unknown(facts: Facts, workflow: Workflow, event: str) -> PlannedWorkflow:
    heading = _heading(facts, workflow, event, Reach.MAYBE, "the file could not be read as a workflow")
    return heading._replace(longest_path=LongestPath(Amount.of(None)), costs=UNKNOWN_COSTS)


def _plan(facts: Facts, workflow: Workflow, question: Question, reach: Reach, reason: str) -> PlannedWorkflow:
    run = WorkflowRun(facts.dry_run, workflow, event_for(workflow, question, facts.repository.name))
    if reach is not Reach.NEVER and (why := fault(facts, run)):
        reach, reason = Reach.NEVER, why
    heading = _heading(facts, workflow, question.event, reach, reason)
    if reach is Reach.NEVER:
        return heading
    expansion = Expansion(facts, run, reach)
    jobs = expansion.jobs
    costs = Costs.sum(each.costs for job in jobs for each in job.runs)
    return heading._replace(jobs=jobs, longest_path=expansion.longest_path, costs=costs)
