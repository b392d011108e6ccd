"""Judge every test and condition of a file, and name one cause for each outcome that is fixed."""

from collections.abc import Iterator
from itertools import chain

from wflint.effects.dry_run import DryRun
from wflint.expr.usage import as_test
from wflint.model.text import Text
from wflint.model.workflow import Definition, Field, Workflow
from wflint.project.project import analysis
from wflint.queries.conditions import booleans, failures, legs, logic, mismatches, skipping, triggers
from wflint.queries.conditions.expression import Expression
from wflint.queries.conditions.rewriting import text_outside
from wflint.queries.conditions.verdict import Cause, Verdict
from wflint.queries.reusable.inputs import Input
from wflint.queries.scripts.choices import impossible_tests
from wflint.wording import listing

# The first to explain a test is its cause, so what holds in any workflow comes before what holds in this one.
_CAUSES_OF_A_TEST = (
    mismatches.workflow_call,
    mismatches.other_property,
    mismatches.malformed_ref,
    mismatches.partial_item,
    mismatches.unknown_value,
    triggers.no_trigger,
    triggers.filtered_ref,
    mismatches.other_default,
    mismatches.no_leg,
)
# Any of these may be why an `if` shuts a trigger out.
_MISTAKEN_TESTS = (
    "boolean-against-string",
    "workflow-call",
    "other-property",
    "malformed-ref",
    "partial-item",
    "unknown-value",
    "no-trigger",
    "absent-field",
)
_VARYING = ("needs", "steps", "env")
# Guards against a trigger that may be added later.
_GUARDS = ("github.event_name", "github.event.action", "github.ref", "github.ref_name", "github.ref_type")


@analysis
def verdicts(dry_run: DryRun, definition: Definition) -> dict[Cause, list[Verdict]]:
    wholes = Expression.each(definition, dry_run)
    found = [verdict for whole in wholes for verdict in _of_parts(whole)]
    found += [verdict for step in definition.steps if step.run for verdict in impossible_tests(dry_run, step)]
    explained: set[Text] = set()
    if isinstance(definition, Workflow):
        found += triggers.absent_fields(dry_run, definition)
        found += [verdict for job in definition.all_jobs if job.needs for verdict in skipping.skipped(dry_run, job)]
        found += [verdict for job in definition.all_jobs if job.matrix for verdict in legs.left_out(dry_run, job)]
        losses = filter(None, (each.undeclared_for for each in Input.each(definition, dry_run)))
        explained.update(read.text for loss in losses for read in loss.reads)
    has_constant_operand = {verdict.part.text for verdict in found if verdict.part.is_literal}
    for field in definition.fields:
        verdict = text_outside(dry_run, field) or logic.constant(dry_run, field) if field.text.is_condition else None
        if verdict and not (verdict.cause == "constant" and field.text in has_constant_operand):
            found.append(verdict)
    explained.update(verdict.part.text for verdict in found)
    for whole in wholes:
        if whole.text.is_condition and whole.text.tree is whole.root and not whole.is_flawed:
            verdict = logic.against_job(whole) or (None if whole.text in explained else _by_scenarios(whole))
            found += [verdict] if verdict else []
    if isinstance(definition, Workflow):
        faulty = {verdict.part.text.scalar for verdict in found if verdict.cause in _MISTAKEN_TESTS}
        found += triggers.idle_triggers(dry_run, definition, faulty)
    by_cause: dict[Cause, list[Verdict]] = {}
    for verdict in found:
        by_cause.setdefault(verdict.cause, []).append(verdict)
    return by_cause


def _of_parts(whole: Expression) -> Iterator[Verdict]:
    operations = whole.operations
    for part in operations:
        if part.operator in ("&&", "||"):
            yield from chain(logic.settled_chain(part), logic.constant_operands(part))
        elif verdict := booleans.against_string(part) or _of_test(part):
            yield verdict
    if operations:
        yield from failures.failure(whole, operations)
    if operations or whole.text.is_condition:
        yield from booleans.tested_strings(whole)
        yield from skipping.no_status_function(whole, operations)


def _of_test(part: Expression) -> Verdict | None:
    test = as_test(part.node)
    return test and next(filter(None, (explain(part, test) for explain in _CAUSES_OF_A_TEST)), None)


def _by_scenarios(whole: Expression) -> Verdict | None:
    """The verdict on an `if` that the dry run finds fixed, though none of its parts is at fault."""
    field, text = whole.field, whole.text
    names = {read.name for read in text.references}
    may_be_needless = not (text.has_status_function or names.issubset(_GUARDS) or any(map(text.reads, _VARYING)))
    if not may_be_needless and _can_hold(whole.dry_run, field):
        return None
    truth = whole.truth
    if truth is None or (truth and not may_be_needless) or whole.is_shared or _follows(whole.dry_run, field):
        return None
    known = [
        read.span.label(f"is {listing(values, 'or')}")
        for read in ([] if truth else whole.reads[:5])
        if (values := [value.display or "''" for _, value in read.outcomes()]) and "?" not in values
    ]
    is_for_other_legs = field.step is not None and bool(text.reads("runner") or text.reads("matrix"))
    return Verdict("scenarios", whole, truth, evidence=known, is_minor=is_for_other_legs)


def _can_hold(dry_run: DryRun, field: Field) -> bool:
    """Whether the dry run lets the job or step of this `if` run. Most rules need that answer, so it costs nothing."""
    if field.step is not None:
        return dry_run.can_ever_run(field.step)
    return field.job is not None and field.path[2:] == ("if",) and skipping.can_ever_run(dry_run, field.job)


def _follows(dry_run: DryRun, field: Field) -> bool:
    """Whether a fixed outcome of this `if` may be down to a switch in `env`, or to a job or step that never runs."""
    text, job = field.text, field.job
    if text.reads("env") or job is None:
        return True
    steps = (job.steps_by_id.get(read.path[1]) for read in text.reads("steps") if read.path[1:])
    ancestors = dry_run.graph(job.workflow).ancestors(job) if text.reads("needs") or text.calls("success") else []
    is_behind_dead_job = not all(skipping.can_ever_run(dry_run, each) for each in ancestors)
    return is_behind_dead_job or any(step and not dry_run.runs(step) for step in steps)
