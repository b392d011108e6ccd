"""When a job runs, the checks that it reports, and what it can cost."""

from collections.abc import Iterator
from itertools import islice

from wflint.effects.dry_run import DryRun
from wflint.lsp.assist.places import MAX_SCENARIOS
from wflint.lsp.assist.showing import Writer, bullets, paragraphs, series
from wflint.lsp.hover.grouping import EVENT, WORKFLOW, Scenarios
from wflint.model.parts import Trigger
from wflint.model.text import texts_of
from wflint.model.workflow import Job
from wflint.plan import reasons
from wflint.plan.legs import plan_leg
from wflint.plan.model import Amount, Costs, PlannedRun
from wflint.plan.spelling import spell
from wflint.queries.check_names import UNKNOWN_JOBS, check_name, fault
from wflint.scenarios.runs import JobRun, Reach, WorkflowRun
from wflint.source.nodes import Scalar, entries, items
from wflint.wording import duration, figure, plural

_MAX_LINES = 8
_MAX_CHECKS = 10


def about(writer: Writer, job: Job) -> str:
    runs = sorted(writer.dry_run.runs(job.workflow), key=lambda run: run.event.name is None)
    scenarios = Scenarios(writer)
    title = f"**Job {writer.code(job.id)}**"
    title += f", after {writer.codes(need.text for need in job.needs)}" if job.needs else ""
    if why := fault(writer.dry_run, runs[0]):
        return f"{title} never runs, as GitHub refuses the workflow: {why}."
    verdicts = ((scenarios.of_workflow(run), reasons.verdict(run, job)) for run in runs)
    groups, total = scenarios.grouped(verdicts, _MAX_LINES, kept=EVENT)
    lines = [f"{reach.value.capitalize()} {when}{_reason(writer, reason)}" for (reach, reason), when in groups]
    filters = [text for trigger in job.workflow.triggers.values() if (text := _filters(writer, trigger))]
    # Where callers are at hand, they say more than one that is imagined.
    seen = [run for run in runs if not run.has_unknown_caller] or runs
    legs = list(islice((leg for run in seen for leg in _legs(writer.dry_run, run, job)), MAX_SCENARIOS + 1))
    return paragraphs(
        title,
        bullets(lines, total),
        *(["Filters:", bullets(filters[:_MAX_LINES], len(filters))] if filters else []),
        _checks(writer, legs),
        _worst_case(writer, scenarios, legs[:MAX_SCENARIOS]),
        f"Only the first {MAX_SCENARIOS:,} of its runs were counted." if len(legs) > MAX_SCENARIOS else "",
    )


def _reason(writer: Writer, reason: str) -> str:
    if reason.startswith("if "):
        return f", if {writer.code(reason[3:], 160)}"
    return reason and f": {reason}"


def _filters(writer: Writer, trigger: Trigger) -> str:
    crons = [cron.text for item in items(trigger.node) if isinstance(cron := item.get("cron"), Scalar)]
    written = {entry.key.text: [text.text for text in texts_of(entry)] for entry in entries(trigger.node)}
    parts = [f"{writer.prose(key)} {writer.codes(texts, limit=3)}" for key, texts in written.items() if texts]
    parts += [writer.codes(crons, limit=3)] if crons else []
    return f"{writer.code(trigger.name)}: {'; '.join(parts)}" if parts else ""


def _legs(dry_run: DryRun, run: WorkflowRun, job: Job) -> Iterator[JobRun]:
    """The legs that can run or, where the job is a call that can be followed, those of the jobs inside."""
    if reasons.verdict(run, job)[0] is Reach.NEVER:
        return
    for leg in run.legs(job):
        called = leg.call() if job.uses else None
        if called is not None and called.workflow.call and not fault(dry_run, called):
            yield from (inner for each in called.workflow.all_jobs for inner in _legs(dry_run, called, each))
        else:
            yield leg


def _checks(writer: Writer, legs: list[JobRun]) -> str:
    spelt = {
        link: check_name(link, spell) for link in dict.fromkeys(e for leg in legs for e in (*leg.owner.chain, leg))
    }
    names = list(
        dict.fromkeys(
            " / ".join(spelt[link] for link in (*leg.owner.chain, leg)) + UNKNOWN_JOBS * bool(leg.job.uses)
            for leg in legs
        )
    )
    if len(names) < 2:
        return f"Check: {writer.code(names[0], 200)}" if names else ""
    return paragraphs("Checks:", bullets([writer.code(name, 200) for name in names[:_MAX_CHECKS]], len(names)))


def _worst_case(writer: Writer, scenarios: Scenarios, legs: list[JobRun]) -> str:
    """For one event of one top workflow, over all the calls that lead to the job."""
    by_start: dict[WorkflowRun, list[PlannedRun]] = {}
    for leg in legs:
        is_one = all(each.own_leg.is_exact or not each.job.strategy for each in (*leg.owner.chain, leg))
        planned = plan_leg(leg, "", Reach.MAYBE, "", is_one=True)
        by_start.setdefault(leg.owner.top, []).append(planned._replace(is_one=is_one and planned.is_one))
    answers = (
        ({EVENT: top.event.name or "", WORKFLOW: writer.file_name(top.workflow.file)}, _cost(runs))
        for top, runs in sorted(by_start.items(), key=lambda pair: -_costs(pair[1]).runner_hours.known)
    )
    groups, total = scenarios.grouped(answers, _MAX_LINES)
    if total < 2:
        return f"Worst case: {groups[0].answer}." if groups else ""
    return paragraphs("Worst case:", bullets([f"{answer}, {when}" for answer, when in groups], total))


def _costs(planned: list[PlannedRun]) -> Costs:
    return Costs.sum(each.costs for each in planned)


def _cost(planned: list[PlannedRun]) -> str:
    """A matrix that is computed at run time is counted as one leg."""
    costs, timeouts = _costs(planned), {each.timeout_minutes for each in planned}
    if not costs.runner_hours.known:
        return "unknown, as a timeout or a called workflow is not known"
    figures = [_hours(costs.runner_hours, "runner hours"), _hours(costs.accelerator_hours, "accelerator hours")]
    figures += [f"a cost of {costs.money.known:,.2f}{' or more' * bool(costs.money.unknown)}"] * bool(costs.money.known)
    limit = f"{'up to ' * (len(timeouts) > 1)}{duration(max(filter(None, timeouts)))}"
    is_open = any(not each.is_one and each.timeout_minutes for each in planned)
    text = series(list(filter(None, figures))) + " for each leg of a matrix computed at run time" * is_open
    return text + ("" if None in timeouts else f" ({plural(len(planned), 'job')} of {limit})")


def _hours(amount: Amount, noun: str) -> str:
    number = figure(amount.known)
    text = f"{number} {noun.removesuffix('s') if number == '1' else noun}{' or more' * bool(amount.unknown)}"
    return text if amount.known else ""
