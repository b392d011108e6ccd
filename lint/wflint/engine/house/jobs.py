"""The properties of a job and of a workflow that take more than a line to read."""

from collections.abc import Callable, Iterable, Iterator

from wflint.api import JobRun, OriginKind, Span, Step, StepRun, Text, Value
from wflint.catalog.runners import runners
from wflint.engine.house import steps
from wflint.engine.house.readings import (
    ELSEWHERE,
    UNSET,
    Part,
    Subject,
    Unset,
    answer,
    as_setting,
    items_of,
    known,
    listed,
    mapped,
    placed,
)
from wflint.expr.values import FALSE, TRUE, UNKNOWN, Object, Option, Unknown
from wflint.model.parts import Concurrency, Container, Permissions
from wflint.model.text import Table
from wflint.queries.security.trust import gates
from wflint.queries.token_use.forks import conditions, may_test_for_forks
from wflint.queries.token_use.permissions import Token, token
from wflint.scenarios.contexts import Place
from wflint.scenarios.runners import Runner
from wflint.source.nodes import Node, Scalar

Getter = Callable[[Subject], Value]


def evaluated(subject: Subject, text: Text | None) -> Value:
    return subject.run.value(text) if text else UNSET


def under(subject: Subject, parent: Node, key: str) -> Value:
    """Any key, with its expressions worked out."""
    entry = parent.entry(key)
    if entry is None:
        return UNKNOWN if isinstance(parent, Scalar) and "${{" in parent.text else UNSET
    value = subject.run.value_of(entry.value)
    return placed(value.only, entry.key.span) if isinstance(value.only, Object) else value


def concurrency(subject: Subject, section: Concurrency | None) -> Value:
    """In its long form, with GitHub's default."""
    if section is None:
        return UNSET
    cancels = section.cancel_in_progress
    members = {
        "group": evaluated(subject, section.group),
        "cancel-in-progress": subject.run.value(cancels) if cancels else placed(False, section.span),
        "queue": evaluated(subject, section.queue),
    }
    return placed(Object(members), section.span)


def switch(subject: Subject, text: Text | None, default: bool = False) -> Value:
    return as_setting(subject.run.value(text)) if text else answer(default)


def settings(subject: Subject, *tables: Table) -> Value:
    """Those of several tables, nearest first."""
    if any(table.is_open for table in tables):
        return UNKNOWN
    start = Place(subject.run, scope=subject.run.timeline.before)
    return mapped({text.name: as_setting(start.value(text)) for table in reversed(tables) for text in table.values()})


def triggers(subject: Subject) -> Value:
    """An event that is only named counts as an empty mapping, so that it is true."""
    found: dict[str, Value] = {}
    for name, trigger in subject.workflow.triggers.items():
        only = subject.run.value_of(trigger.node).only
        found[name] = placed(Object({}) if only is None or isinstance(only, str) else only, trigger.span)
    return mapped(found)


def events(subject: Subject) -> Value:
    return listed(placed(name, trigger.span) for name, trigger in subject.workflow.triggers.items())


def legs(subject: Subject) -> Value:
    run = subject.run.workflow_run
    found = (leg for job in subject.workflow.all_jobs if run.can_run(job) for leg in run.legs(job))
    return listed(Part(Subject(subject.facts, leg), leg.job.id) for leg in found)


def with_steps(get: Getter) -> Getter:
    """For what a job that calls a workflow does not have: the jobs of that workflow are judged themselves."""
    return lambda subject: ELSEWHERE if subject.job.uses else get(subject)


def of_runner(get: Callable[[Runner], Option]) -> Getter:
    """None is unknown."""

    def read(subject: Subject) -> Value:
        runner = subject.runner
        return known(get(runner), lambda: runner.span if runner.asked_at else None)

    return with_steps(read)


def runs_on(subject: Subject) -> Value:
    runner = subject.runner
    if runner.group and not runner.labels:
        return runner.group
    return runner.labels[0] if len(runner.labels) == 1 else labels(subject)


def labels(subject: Subject) -> Value:
    runner = subject.runner
    # One expression may give a whole list.
    found = items_of(runner.labels[0]) if len(runner.labels) == 1 else runner.labels
    return listed(found, lambda: runner.span) if runner.asked_at else UNKNOWN


def accelerator(subject: Subject) -> Value:
    runner = subject.runner
    has = runner.accelerator

    def locate() -> Span | None:
        return runner.span if runner.asked_at else None

    if has.is_present is False:
        return Unset(locate)
    return known(has.vendor or Unknown("string", truthy=has.is_present), locate)


def timeout(subject: Subject) -> Value:
    text = subject.job.timeout
    return subject.run.value(text) if text else Unset(default=Value.of(float(runners()["minutes"]["default"])))


def _image(subject: Subject, container: Container) -> Value:
    value = evaluated(subject, container.image)
    return value.only.members.get("image", UNSET) if isinstance(value.only, Object) else value


def container(subject: Subject) -> Value:
    own = subject.job.container
    return _image(subject, own) if own else UNSET


def images(subject: Subject) -> Value:
    job = subject.job
    declared = (_image(subject, each) for each in (job.container, *job.services) if each)
    used = of_steps(subject, steps.images, steps.may_have_images)
    # An empty image starts no container.
    return listed([*(each for each in declared if each.truth is not False), *used])


def effects(subject: Subject, name: str | None = None) -> Value:
    """All of them, or those with this name."""
    if subject.job.uses:
        return ELSEWHERE
    kinds = {each: kind for each, kind in steps.EFFECTS.items() if name in (None, each)}
    return listed(
        of_steps(subject, lambda step: steps.effects(step, kinds), kinds[name].only if name in kinds else None)
    )


def of_steps(
    subject: Subject, get: Callable[[Subject], Iterable[Value]], only: Callable[[Step], object] | None = None
) -> Iterator[Value]:
    """`only` is a cheap test, which is false only if `get` gives nothing for the step."""
    for site in subject.run.timeline.sites:
        if only and not only(site.step):
            continue
        run = StepRun(subject.run, site)
        # Reading a step's `if` tells scenarios apart, so it waits until there is something to show for it.
        if (site.resolution or run.can_run) and (found := list(get(Subject(subject.facts, subject.run, run)))):
            yield from found if run.can_run else ()


def environment(subject: Subject) -> Value:
    section = subject.job.environment
    return evaluated(subject, section.text_or_whole("name")) if section else UNSET


def level(held: Token, scope: str) -> Value:
    block = held.block
    if block is None:
        return ELSEWHERE if held.has_unknown_caller else known(held.level(scope))
    return placed(held.level(scope), _level_span(block, scope))


def _level_span(block: Permissions, scope: str) -> Span:
    return block.scopes[scope].span if scope in block.scopes else block.node.span if block.blanket else block.span


def declared_level(subject: Subject, scope: str) -> Value:
    """In the workflow's own `permissions`."""
    block = subject.workflow.permissions
    return level(Token(block), scope.lower()) if block else UNSET


def permissions(held: Token) -> Value:
    block = held.block
    if block is None:
        return ELSEWHERE if held.has_unknown_caller else UNSET
    if block.blanket:
        return placed(block.blanket, block.node.span)
    return placed(Object({scope: level(held, scope) for scope in block.scopes}), block.span)


def writes(subject: Subject) -> Value:
    held = token(subject.run)
    if held.block is None:
        return ELSEWHERE if held.has_unknown_caller else UNKNOWN
    return listed(placed(scope, _level_span(held.block, scope)) for scope in held.writes)


def secrets(subject: Subject) -> Value:
    """Only text that names `secrets` can bring one into a job."""
    run, job = subject.run, subject.job
    if job.inherits_secrets and job.secrets.node:
        return listed([placed("*", job.secrets.node.span)])
    shared = [] if job.uses else [text for name, text in job.workflow.env.items() if name not in job.env]
    values = [run.value(text) for text in shared if text.reads("secrets")]
    for field in job.fields:
        if "secrets" not in field.text.text.lower() or field.text.is_condition:
            continue
        if field.step is None:
            values.append(run.value(field.text))
        elif (step := StepRun(run, run.timeline.scope.sites[field.step.index])).can_run:
            values.append(step.value(field.text, in_env=field.path[-2] == "env"))
    return steps.secret_names(values)


def gate_kinds(subject: Subject, run: JobRun | StepRun) -> Value:
    return listed({gate.kind: placed(gate.kind, gate.span) for gate in gates(subject.facts, run)}.values())


def is_behind_label(subject: Subject, run: JobRun | StepRun) -> Value:
    if gate := next((gate for gate in gates(subject.facts, run) if gate.kind == "label"), None):
        return placed(True, gate.span)
    if subject.run.event_name is None:
        return ELSEWHERE
    for value in conditions(subject.facts, run):
        outputs = value.from_kind(OriginKind.ACTION_OUTPUT)
        is_scripted = value.from_kind(OriginKind.OUTPUT) and not outputs
        # Code that is out of sight may be what reads the labels.
        if value.truth is None and (is_scripted or any(_may_read_labels(each.name) for each in outputs)):
            return UNKNOWN
    # So may the code that makes a matrix, and leaves it empty.
    return FALSE if all(link.owner.matrix(link.job).size is not None for link in _links(subject)) else UNKNOWN


def _links(subject: Subject) -> list[JobRun]:
    """The callers, and the job."""
    return [*subject.run.workflow_run.chain, subject.run]


def _may_read_labels(action_output: str) -> bool:
    return "label" in action_output or "script" in action_output


def is_reached_by_forks(subject: Subject, run: JobRun | StepRun) -> Value:
    trust = subject.facts.trust(run)
    if trust.event is None:
        return ELSEWHERE
    if not (trust.runs_fork_code or trust.needs_review) or any(gate.keeps_forks_out for gate in trust.gates):
        return FALSE
    if trust.event == "issue_comment" and _is_for_issues_only(subject):
        return FALSE
    return UNKNOWN if may_test_for_forks(subject.facts, run) else TRUE


def _is_for_issues_only(subject: Subject) -> bool:
    """Whether an `if` on the way to the job is false for a comment on a pull request."""
    assumed: dict[tuple[str, ...], Value] = {("github", "event", "issue", "pull_request"): Value.of(Object({}))}
    return any(
        job.condition and Place(link.owner.header(job), assuming=assumed).value(job.condition).truth is False
        for link in _links(subject)
        for job in (link.job, *subject.facts.graph(link.job.workflow).ancestors(link.job))
    )


def is_privileged(subject: Subject) -> Value:
    trust = subject.facts.trust(subject.run)
    return ELSEWHERE if trust.event is None else answer(trust.is_privileged and trust.outsider_can_start)


def size(subject: Subject) -> Value:
    matrix = subject.job.matrix
    if subject.job.strategy is None:
        return Value.of(1.0)
    count = subject.run.workflow_run.matrix(subject.job).size
    return known(None if count is None else float(count), lambda: matrix.span if matrix else None)
