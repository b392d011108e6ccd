"""Judge the read of a named member. Each kind of object has its own reasons for lacking one."""

from collections.abc import Callable, Iterable

from wflint.catalog import github
from wflint.expr.syntax import Comparison
from wflint.expr.usage import parents
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.project.project import Project, analysis
from wflint.source.file import Label
from wflint.source.nodes import walk
from wflint.source.severity import Severity
from wflint.static.interfaces import interface
from wflint.static.signatures import signature
from wflint.static.typecheck.computed_matrix import key_meant
from wflint.static.typecheck.read import MemberRead
from wflint.static.typecheck.report import Report
from wflint.static.typecheck.types import Type
from wflint.wording import code, listing, nearest

_SOUND_IF_PRESENT = frozenset({"built-in", "event", "payload", "step", "needs", "job", "matrix"})


def judge(read: MemberRead) -> bool:
    """Whether the read was reported."""
    return _JUDGES.get(read.target.role, _plain)(read)


def sound_member(report: Report, target: Type, name: str) -> Type | None:
    """The member's type, if no judge could object to the read. Nearly all reads are of this kind."""
    if target.role in _SOUND_IF_PRESENT or (target.role == "inputs" and report.field.path[0] != "on"):
        return target.members.get(name)
    return None


def _choices(names: Iterable[str], otherwise: str) -> str:
    known = listing(names, limit=8)
    return f"there is only {known}" if known else otherwise


def _plain(read: MemberRead) -> bool:
    members = read.target.members
    return read.is_missing and read.fail(
        "unknown-property",
        f"{read.holder} has no {code(read.spelt)}",
        _choices(members, "remove the read"),
        read.guess(members) or read.deeper(),
    )


def _built_in(read: MemberRead) -> bool:
    if not read.is_missing or _is_accepted(read):
        return False
    guess = read.guess(read.target.members)
    if guess is None and "event" in read.target.members and read.name in _payload_keys():
        guess = f"event.{read.spelt}"
    reason = f"{read.holder} has no property {code(read.spelt)}"
    return read.fail("unknown-property", reason, _accept_hint(read), guess)


def _is_accepted(read: MemberRead) -> bool:
    accepts = read.report.project.settings.accepts
    return accepts(read.name) or accepts(read.report.text.source_of(read.node))


def _accept_hint(read: MemberRead) -> str:
    return read.report.project.settings.accept_hint(read.report.text.source_of(read.node))


def _payload_keys() -> set[str]:
    events = github.events()
    return {*events["payload_of_all"], *(key for event in events["events"].values() for key in event["payload"] or ())}


def _event(read: MemberRead) -> bool:
    if read.name in read.target.members or read.name in (keys := _payload_keys()) or _is_accepted(read):
        return False
    owner = read.report.field.owner
    triggers = owner.triggers.keys() - {"workflow_call"} if isinstance(owner, Workflow) else ()
    if any(event is None or event["payload"] is None for event in map(github.event, triggers)):
        return False
    reason = f"no event's payload has {code(read.spelt)}"
    return read.fail("unknown-property", reason, _accept_hint(read), read.guess(keys))


def _payload(read: MemberRead) -> bool:
    """Our lists of a payload's names are partial, so only a slip of the pen or of the level shows."""
    members = read.target.members
    if read.name in members or _is_accepted(read):
        return False
    guess = read.guess(members)
    if guess and ("_" in read.name or "_" in guess) and read.name.replace("-", "_") != guess:
        guess = None  # names such as `merged_at` and `merged_by` come in families
    if guess is None and "head" in members and read.name in ("sha", "ref"):
        guess = f"head.{read.spelt}"
    return guess is not None and read.fail("unknown-property", f"{read.holder} has no {code(read.spelt)}", "", guess)


def _step_or_job(read: MemberRead) -> bool:
    """`steps.<id>` and `needs.<id>`."""
    if not read.is_missing or _is_accepted(read):
        return False
    members = read.target.members
    guess = read.guess(members)
    if guess is None and read.name in ("result", "status", "outcome", "conclusion"):
        guess = "result" if "result" in members else "outcome"
    reason = f"{read.holder} has only {listing(members)}"
    return read.fail("unknown-property", reason, "", guess or f"outputs.{read.spelt}")


def _steps(read: MemberRead) -> bool:
    job, here = read.target.subject, read.report.field.step
    step = job.steps_by_id.get(read.name)
    if step is None:
        meant = _step_meant(read.report.project, job, read.name)
        guess = meant.id.text if meant and meant.id and (here is None or meant.index < here.index) else None
        others = (other for other in job.workflow.all_jobs if read.name in other.steps_by_id)
        help = "give the step that you mean this `id`"
        if other := next(others, None):
            help = f"that step is in job {code(other.id)}: pass the value through its `outputs` and `needs`"
        reason = f"no step of {'this action' if job.action else f'job {code(job.id)}'} has the id {code(read.spelt)}"
        return read.fail("unknown-step", reason, help, guess, is_minor=None if read.is_in_title else False)
    if here is None:
        return False
    related = [step.id.span.label("the step")]
    if step.index >= here.index:
        # The runner evaluates `with` and `env` again for an action's post step, which then sees every step.
        is_for_post = here.uses is not None and not read.report.text.is_condition and step is not here
        reason = f"step {code(read.spelt)} has not run yet"
        return read.fail("step-order", reason, "move this after it", None, related, None if is_for_post else False)
    if finish_index(read.report.project, step) >= here.index:
        help = (
            "move this after the `parallel` group" if step.parallel else f"put `- wait: {read.spelt}` before this step"
        )
        return read.fail("step-order", f"nothing has waited for step {code(read.spelt)}", help, None, related, False)
    return False


@analysis
def _step_meant(project: Project, job: Job, name: str) -> Step | None:
    return job.steps_by_id.get(nearest(name, job.steps_by_id) or "")


@analysis
def finish_index(project: Project, step: Step) -> int:
    """The index of the step with which its results show."""
    later = step.job.steps[step.index :] if step.parallel or step.is_background else [step]
    if not step.is_background:
        return max(other.index for other in later if other.parallel is step.parallel)
    name = step.id.text.lower() if step.id else ""
    for other in later:
        named = [*other.waits_for, *([other.cancels] if other.cancels else [])]
        if other.waits_for_all or any(text.text.lower() == name for text in named):
            return other.index
    return len(step.job.steps)


def _step_outputs(read: MemberRead) -> bool:
    step = read.target.subject
    known = interface(read.report.project, step)
    if known is None or known.has_open_outputs or read.name in known.outputs or _is_accepted(read):
        return False
    if known.runtime != "composite" and not step.inputs.keys().isdisjoint(("command", "run", "script")):
        return False  # the commands that it is given can write outputs of their own
    guess = read.guess(known.outputs.values())
    if known.may_set_others and (guess is None or guess.lower() in read.name):
        return False  # a computed name is often a declared one with a prefix
    # A program may set outputs that its action does not declare, and a moving tag may have gained some.
    is_unproven = known.action is not None or known.may_be_stale
    is_doubtful = guess is None and (known.follows_newest if known.runtime == "composite" else is_unproven)
    return read.fail(
        "unknown-output",
        f"{code(step.uses.text.text.partition('@')[0])} declares no output {code(read.spelt)}",
        _choices(known.outputs.values(), "declare it under the action's `outputs`"),
        guess,
        [step.uses.text.span.label("the action"), *_outputs_of(known.action)],
        is_doubtful or None,
    )


def _outputs_of(action: Action | None) -> list[Label]:
    entry = action and (action.node.entry("outputs") or action.node.entry("runs"))
    return [entry.key.span.label("its definition")] if entry else []


def _needs(read: MemberRead) -> bool:
    job = read.target.subject
    if not read.is_missing or any(need.text.lower() == read.name or need.expressions for need in job.needs):
        return False
    if other := job.workflow.jobs.get(read.name):
        if read.guess(need.text for need in job.needs if need.text.lower() not in job.workflow.jobs):
            return False  # it is listed, but misspelt, which is reported there
        reason = f"job {code(job.id)} does not list {code(other.id)} in its `needs`"
        help = f"add {code(other.id)} to `needs`, which passes on only the jobs that it names itself"
        return read.fail("not-needed", reason, help, None, [job.span.label("this job")], False)
    guess = read.guess(need.text for need in job.needs)
    help = _choices((need.text for need in job.needs), "name a job that is in `needs`")
    return read.fail("not-needed", f"there is no job {code(read.spelt)}", help, guess, is_minor=False)


def _job_outputs(read: MemberRead) -> bool:
    job: Job = read.target.subject
    if job.uses is None:
        if job.outputs.is_open or read.name in job.outputs:
            return False
        names, place = [text.name for text in job.outputs.values()], (job.outputs.key or job.key).span
    else:
        known = signature(read.report.project, job)
        if known is None or read.name in known.outputs:
            return False
        names, place = [each.name for each in known.outputs.values()], known.span
    return read.fail(
        "unknown-job-output",
        f"{'the workflow called by ' if job.uses else ''}job {code(job.id)} declares no output {code(read.spelt)}",
        f"add it under {'`on.workflow_call.outputs`' if job.uses else 'the `outputs` of that job'}",
        read.guess(names),
        [place.label(f"declares {listing(names) or 'no outputs'}")],
        False,
    )


def _matrix(read: MemberRead) -> bool:
    job, members = read.report.field.job, read.target.members
    if not read.is_missing or job is None:
        return False
    if job.matrix is None:
        help = "write the value itself, or give the job a `strategy.matrix`"
        is_minor = _does_without(read) or None
        return read.fail("unknown-matrix-key", f"job {code(job.id)} has no matrix", help, is_minor=is_minor)
    guess = read.deeper() or read.guess(members)
    return read.fail(
        "unknown-matrix-key",
        f"no leg has {code(read.spelt)} in {read.holder}",
        _choices(members, "add it to the matrix"),
        guess,
        [job.matrix.span.label("the matrix")],
        (guess is None and (_does_without(read) or _is_spare_slot(read, job.workflow))) or None,
    )


def _does_without(read: MemberRead) -> bool:
    """An option that is left unset, or a test that only rules a leg out. A version or a key much like it is missed."""
    if "version" in read.name or any(read.name in key or key in read.name for key in read.target.members if key[2:]):
        return False
    parent = parents(read.root).get(read.node)
    return read.is_handed_on or _is_assigned(read) or (isinstance(parent, Comparison) and parent.operator == "!=")


def _is_assigned(read: MemberRead) -> bool:
    """The whole value of a `NAME=value` line, which hands it on as an `env` entry would."""
    text = read.report.text
    embedded = next(each for each in text.expressions if each.tree is read.root)
    before = text.text[: embedded.start].rpartition("\n")[2].removeprefix("echo ").lstrip(' "')
    is_named = before.endswith("=") and before[:-1].isidentifier() and before.isupper()
    return read.root is read.node and is_named and text.text[embedded.end : embedded.end + 1] in ("", "\n", '"')


def _computed_matrix(read: MemberRead) -> bool:
    job = read.report.field.job
    guess = key_meant(read.report.project, job, read.name) if job else None
    reason = f"the JSON of the matrix has no {code(read.spelt)}"
    return guess is not None and read.fail("unknown-matrix-key", reason, "", guess)


def _is_spare_slot(read: MemberRead, workflow: Workflow) -> bool:
    """Extra options at the end of a line, in a step that is copied between jobs of which some fill them in."""
    text = read.report.text
    embedded = next(each for each in text.expressions if each.tree is read.root)
    rest_of_line = text.text[embedded.end :].partition("\n")[0]
    is_trailing = text.text[: embedded.start].endswith(" ") and not rest_of_line.strip(" \\")
    keys = (key for job in workflow.all_jobs if job.matrix for _, key, _ in walk(job.matrix.node))
    return is_trailing and any(key and key.text.lower() == read.name for key in keys)


def _inputs(read: MemberRead) -> bool:
    field = read.report.field
    if field.path[:3] == ("on", "workflow_call", "inputs") and not read.is_missing:
        assert isinstance(field.owner, Workflow)
        dispatch, order = field.owner.triggers.get("workflow_dispatch"), list(read.target.members)
        own = str(field.path[3]).lower()
        if (dispatch and read.name in dispatch.inputs) or own not in order or order.index(read.name) < order.index(own):
            return False
        reason = f"input {code(read.spelt)} is not settled when this default is"
        return read.fail("undeclared-input", reason, "apply the fallback where the input is used, with `||`")
    return read.is_missing and _undeclared(read, read.target.members)


def _event_inputs(read: MemberRead) -> bool:
    """`github.event.inputs` are the top caller's, so only a workflow that cannot be called knows them."""
    owner = read.report.field.owner
    trigger = owner.triggers.get("workflow_dispatch") if isinstance(owner, Workflow) and not owner.call else None
    return trigger is not None and read.name not in trigger.inputs and _undeclared(read, trigger.inputs)


def _undeclared(read: MemberRead, declared: Iterable[str]) -> bool:
    field = read.report.field
    place = "`inputs`" if isinstance(field.owner, Action) else "the `inputs` of a trigger"
    reason = f"no input {code(read.spelt)} is declared"
    # A job copied from a workflow that takes inputs hands them on empty, which leaves them unset.
    help = f"declare it under {place}, or remove the read"
    is_minor = (read.is_handed_on and not _can_take_inputs(field.owner)) or None
    return read.fail("undeclared-input", reason, help, read.guess(declared), is_minor=is_minor)


def _can_take_inputs(owner: Workflow | Action) -> bool:
    return isinstance(owner, Action) or owner.call is not None or "workflow_dispatch" in owner.triggers


def _secrets(read: MemberRead) -> bool:
    facts, field = read.report.project, read.report.field
    call = field.owner.call if isinstance(field.owner, Workflow) else None
    declared = {name: each.name for name, each in call.secrets.items()} if call else {}
    if read.name in declared or read.name in github.contexts()["built_in_secrets"]:
        return False
    if read.name.startswith("github_") and not _is_accepted(read):
        reason, help = "no stored secret's name can start with `GITHUB_`", "store it under another name, as with `GH_`"
        return read.fail("unknown-secret", reason, help, read.guess(["GITHUB_TOKEN", *declared.values()]))
    if (listed := facts.settings.secrets) is not None:
        guess = read.guess([*(name.upper() for name in listed), *declared.values()])
        reason, help = f"the config lists no secret {code(read.spelt)}", "add it to `secrets` in the config"
        return read.name not in listed and read.fail("unknown-secret", reason, help, guess, is_minor=False)
    if call is None or call.node.entry("secrets") is None or (field.job and field.job.environment):
        return False
    assert isinstance(field.owner, Workflow)
    # Where the callers are at hand, what they pass decides.
    if len(field.owner.triggers) > 1 or facts.calls.callers(field.owner):
        return False
    guess = read.guess(declared.values())
    reason = f"secret {code(read.spelt)} is not declared"
    help = "declare it under `on.workflow_call.secrets`"
    message = f"{reason}, so it is empty unless the caller says `secrets: inherit`"
    read.report.add(
        "unknown-secret", read.node.key, message, help, guess=guess, severity=None if guess else Severity.NOTE
    )
    return True


def _variables(read: MemberRead) -> bool:
    listed = read.report.project.settings.variables
    if listed is None or read.name in listed or read.name in github.contexts()["built_in_variables"]:
        return False
    reason, help = f"the config lists no variable {code(read.spelt)}", "add it to `variables` in the config"
    return read.fail("unknown-variable", reason, help, read.guess(name.upper() for name in listed), is_minor=False)


_JUDGES: dict[str, Callable[[MemberRead], bool]] = {
    "built-in": _built_in,
    "event": _event,
    "payload": _payload,
    "event-inputs": _event_inputs,
    "inputs": _inputs,
    "steps": _steps,
    "step": _step_or_job,
    "step-outputs": _step_outputs,
    "needs": _needs,
    "job": _step_or_job,
    "job-outputs": _job_outputs,
    "matrix": _matrix,
    "computed-matrix": _computed_matrix,
    "secrets": _secrets,
    "vars": _variables,
}
