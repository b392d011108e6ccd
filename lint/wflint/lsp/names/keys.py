"""The names that are written as YAML: ids, declarations, the keys of a matrix, and what a call passes."""

import re
from collections.abc import Hashable, Iterable, Iterator

from wflint.api import Action, Facts, Job, Step, Text, Workflow
from wflint.effects.kinds.dispatch import Dispatch
from wflint.lsp.names.index import INPUT, JOB, MATRIX_KEY, OUTPUT, SECRET, STEP, Index, Name
from wflint.model.parts import Declaration
from wflint.model.uses import Uses
from wflint.project.rulesets import requirements
from wflint.queries.scripts.environment import effects_at, own_site
from wflint.source.nodes import Node, Scalar, entries, walk

Keys = tuple[str, ...]


def add_keys(index: Index, definition: Workflow | Action) -> None:
    _add_interface(index, definition)
    for job in definition.all_jobs:
        if isinstance(definition, Workflow):
            _add_job(index, job)
        for step in job.steps:
            _add_step(index, step)


def output_scope(facts: Facts, part: Job | Step) -> Hashable:
    """What names the outputs of a job or a step: itself, or the workflow or action that it uses."""
    return (facts.calls.callee(part) if isinstance(part, Job) else facts.calls.action(part)) or part


def _add_texts(index: Index, name: Name, texts: Iterable[Text | None], is_definition: bool = False) -> None:
    for text in texts:
        if text and text.text.lower() == index.key:
            index.add(name, text.span, is_definition)


def _keys_of(node: Node | None) -> list[Text]:
    return [Text(entry.key) for entry in entries(node)]


def _add_interface(index: Index, definition: Workflow | Action) -> None:
    tables: list[tuple[str, dict[str, Declaration]]] = []
    for each in [definition] if isinstance(definition, Action) else definition.triggers.values():
        tables += [(INPUT, each.inputs), (OUTPUT, each.outputs), (SECRET, getattr(each, "secrets", {}))]
    for kind, declared in tables:
        if found := declared.get(index.key):
            name = index.name(kind, definition)
            index.add(name, Text(found.key).span, is_definition=True)
            if definition.file in index.facts.calls.foreign:
                index.block(name, found.span, "is in another repository")
            elif isinstance(definition, Action) and not definition.is_composite:
                index.block(name, found.span, "is of an action whose own code knows it by this name")


def _add_job(index: Index, job: Job) -> None:
    facts, name = index.facts, index.name(JOB, job.workflow)
    _add_texts(index, name, [Text(job.key)], is_definition=True)
    _add_texts(index, name, job.needs)
    if job.id.lower() == index.key and job.name is None:
        for required in requirements(facts):
            if job.id in (part.partition(" (")[0] for part in required.name.split(" / ")):
                index.block(name, required.span, "requires a check that is named after it; give the job a `name` first")
    _add_texts(index, index.name(OUTPUT, job), _keys_of(job.outputs.node), is_definition=True)
    _add_matrix(index, job)
    if job.uses:
        callee = facts.calls.callee(job)
        _add_call(index, job, job.uses, callee)
        _add_texts(index, index.name(SECRET, callee or job), _keys_of(job.secrets.node))
        if job.inherits_secrets and callee:
            index.tie(index.name(SECRET, job.workflow), index.name(SECRET, callee))
            block_stored_secret(index, job.workflow, Text(job.key))


def block_stored_secret(index: Index, workflow: Workflow, user: Text) -> None:
    """A workflow that an event starts has its secrets from GitHub's settings, as every other such workflow does."""
    if set(workflow.triggers) != {"workflow_call"}:
        name = index.name(SECRET, workflow)
        index.tie(name, index.name(SECRET, None))
        index.block(name, user.span, "takes it from the secrets that are stored on GitHub")


def _add_step(index: Index, step: Step) -> None:
    facts, name = index.facts, index.name(STEP, step.job)
    _add_texts(index, name, [step.id], is_definition=True)
    _add_texts(index, name, [*step.waits_for, step.cancels])
    if step.uses:
        _add_call(index, step, step.uses, facts.calls.action(step))
    for dispatch in effects_at(facts, own_site(facts, step), Dispatch) if index.is_in(step.source) else ():
        if target := dispatch.target:
            name = index.name(INPUT, target)
            if argument := dispatch.inputs.given.get(index.key):
                index.add(name, argument.written.span)
            elif dispatch.inputs.is_open:
                index.block(name, dispatch.span, "starts the workflow with inputs that cannot be told")


def _add_call(index: Index, call: Job | Step, uses: Uses, callee: Workflow | Action | None) -> None:
    facts, name = index.facts, index.name(INPUT, callee or call)
    _add_texts(index, name, _keys_of(call.inputs.node))
    if call.inputs.is_open and call.inputs.key:
        index.block(name, call.inputs.key.span, "computes the names of the inputs that it passes")
    if callee is None:
        for key in _keys_of(call.inputs.node):
            index.block(name, key.span, "passes it to something that is not in this repository")
    elif callee.file in facts.calls.foreign:
        _add_interface(index, callee)
    for own, reason in _used_indirectly(facts, uses, callee):
        for kind in (INPUT, SECRET, OUTPUT):
            index.block(index.name(kind, own), uses.text.span, reason)


def _used_indirectly(
    facts: Facts, uses: Uses, callee: Workflow | Action | None
) -> Iterator[tuple[Workflow | Action, str]]:
    """The files of ours that a call seems to use in another copy of this repository, and how."""
    repository = facts.repository
    if uses.kind == "remote" and uses.is_branch:
        # In a fork the owner differs. Without an `origin`, only the path tells.
        is_ours = uses.repository.split("/")[1] == repository.name.split("/")[1] if repository.name else bool(uses.path)
        own = repository.workflow_at(uses.path) if uses.is_workflow else repository.action_in(uses.path)
        if is_ours and own:
            yield own, "uses this file by a branch, and would break later"
    elif uses.kind == "local" and callee is None and not uses.is_workflow:
        parts = uses.path.split("/")
        for own in filter(None, (repository.action_in("/".join(parts[at:])) for at in range(1, len(parts)))):
            yield own, "seems to use this action from another checkout"


def matrix_nodes(job: Job) -> Iterator[tuple[Keys, Scalar | None, Node]]:
    """Each node of a matrix, with the lower-case keys by which `matrix` gives it, and its own key if it has one."""
    for path, key, node in walk(job.matrix.node) if job.matrix else ():
        keys = tuple(each.lower() for each in path if isinstance(each, str))
        keys = keys[1:] if keys[:1] in (("include",), ("exclude",)) else keys
        yield keys, key if keys and isinstance(path[-1], str) else None, node


def _add_matrix(index: Index, job: Job) -> None:
    nodes = list(matrix_nodes(job))
    excluded = job.matrix.node.get("exclude") if job.matrix else None
    for keys, key, _ in nodes:
        if key and keys[-1] == index.key:
            name = index.name(MATRIX_KEY, (job, keys[:-1]))
            index.add(name, Text(key).span, is_definition=not (excluded and excluded.span.contains(key.span)))
            for outer, _, node in nodes:
                is_around = len(outer) < len(keys) and keys[: len(outer)] == outer
                if is_around and isinstance(node, Scalar) and re.match(r"\s*\$\{\{", node.text):
                    index.block(name, node.span, "computes a part of the matrix, which may have this key too")
