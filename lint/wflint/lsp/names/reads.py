"""The names that expressions read, but for those of `env`."""

import re
from collections.abc import Iterator

from wflint.api import Action, Field, Text, Workflow
from wflint.effects.resolver import as_written
from wflint.expr.syntax import Reference
from wflint.lsp.names.index import INPUT, JOB, MATRIX_KEY, OUTPUT, SECRET, SETTING, STEP, Index, Name
from wflint.lsp.names.keys import Keys, block_stored_secret, matrix_nodes, output_scope
from wflint.model.workflow import Job
from wflint.queries.unseen import scripts_named
from wflint.source.file import Span

_EVENT_INPUTS = ("github", "event", "inputs")


def add_reads(index: Index, definition: Workflow | Action) -> None:
    for field in definition.fields:
        for read in field.text.references:
            for parent, name in _names_in(index, field, read.path[0]):
                if add_read(index, field, read, parent, name) and name.kind == SECRET:
                    _add_secret(index, field, name)
        if field.text.reads("github", "job") and f"'{index.key}'" in field.text.text.lower():
            for each in (definition, *index.facts.calls.using([definition])):
                index.block(index.name(JOB, each), field.text.span, "compares it with `github.job`")
    for step in definition.steps if index.is_in(definition.file.text) else ():
        for frame in as_written(step).frames:
            _add_payload_reads(index, definition, frame.text)


def key_span(text: Text, read: Reference, depth: int) -> Span:
    """One name of a read, without the quotes of `a['b']`."""
    key = read.keys[depth]
    quote = int(text.text[key.start] == "'")
    return text.scalar.span_of(key.start + quote, key.end - quote)


def add_read(index: Index, field: Field, read: Reference, parent: Keys, name: Name) -> bool:
    """`parent` is the path of the object that holds `name`. Returns whether the read names it."""
    path, depth = read.path, len(parent)
    if not all(written in (wanted, "*", "?") for written, wanted in zip(path, parent, strict=False)):
        return False
    if len(path) <= depth:
        # All of `github` is only ever logged or searched for something else.
        if (path[0] != "github" or len(path) == depth) and _may_use_names(index, field):
            index.block(name, field.text.span_of(read), "hands on the whole object, with the names in it")
    elif path[depth] == "?":
        index.block(name, field.text.span_of(read), "computes the name that it reads")
    elif path[depth] == index.key:
        index.add(name, key_span(field.text, read, depth))
        return True
    return False


def _may_use_names(index: Index, field: Field) -> bool:
    """For a field that reads a whole object. A step that never spells the name only logs or counts the members."""
    step = field.step
    if step is None:
        return not field.text.is_condition or f"'{index.key}'" in field.text.text.lower()
    if step.uses and (step.uses.is_local or not (field.text.reads("needs") or field.text.reads("steps"))):
        return True
    written = as_written(step)
    if written.leads_on or written.writes or written.exports or scripts_named(index.facts, step):
        return True
    texts = filter(None, [step.run, *step.inputs.values(), *step.env.values()])
    is_spelt = any(any(index.in_plain_text(text)) for text in texts)
    return is_spelt or re.search(rf"(?i)\)\s*(\.|\[\s*'){re.escape(index.key)}\b", field.text.text) is not None


def _names_in(index: Index, field: Field, context: str) -> Iterator[tuple[Keys, Name]]:
    """Each name that the word could be in this context, with the path of the object that would hold it."""
    facts, owner = index.facts, field.owner
    job = owner.job if isinstance(owner, Action) else field.job
    if context in ("needs", "jobs") and isinstance(owner, Workflow):
        needed = {need.text.lower() for need in job.needs} if job else set(owner.jobs)
        if index.key in needed or index.is_in(field.text.text):
            yield (context,), index.name(JOB, owner)
        for id, other in owner.jobs.items():
            if id in needed or field.text.reads(context, id):
                yield (context, id, "outputs"), index.name(OUTPUT, output_scope(facts, other))
    elif context == "steps" and job:
        yield (context,), index.name(STEP, job)
        for id, step in job.steps_by_id.items():
            yield (context, id, "outputs"), index.name(OUTPUT, output_scope(facts, step))
    elif context == "matrix" and job:
        for host in _hosts(index, job):
            for keys in {(), *(keys[:-1] for keys, key, _ in matrix_nodes(host) if key and keys[-1] == index.key)}:
                yield (context, *keys), index.name(MATRIX_KEY, (host, keys))
    elif context == "inputs":
        yield (context,), index.name(INPUT, owner)
    elif context == "github" and "inputs" in field.text.text.lower():
        yield from ((_EVENT_INPUTS, name) for name in _dispatch_inputs(index, owner))
    elif context == "secrets":
        yield (context,), index.name(SECRET, owner)
    elif context == "vars":
        yield (context,), index.name(SETTING, None)


def _hosts(index: Index, job: Job) -> list[Job]:
    """A composite action reads the matrix of each job that uses it."""
    sites = (site for step in job.steps[:1] for site in index.facts.sites(step)) if job.action else ()
    return list(dict.fromkeys([job, *(site.timeline.job for site in sites)]))


def _dispatch_inputs(index: Index, definition: Workflow | Action) -> Iterator[Name]:
    """The event is that of the workflow at the top, which may be a caller."""
    for each in (definition, *index.facts.calls.using([definition])):
        trigger = each.triggers.get("workflow_dispatch") if isinstance(each, Workflow) else None
        if trigger and index.key in trigger.inputs:
            yield index.name(INPUT, each)


def _add_secret(index: Index, field: Field, name: Name) -> None:
    if isinstance(field.owner, Workflow):
        block_stored_secret(index, field.owner, field.text)
    if field.job and field.job.environment:
        index.block(name, field.job.environment.span, "names an environment, whose own secret of this name would win")


def _add_payload_reads(index: Index, definition: Workflow | Action, code: Text) -> None:
    """Code reads the event too: JavaScript as `context.payload.inputs.name`, and `jq` from the event's file."""
    for span in index.in_plain_text(code):
        before = span.file.text[span.file.line_span(span.line).start : span.start]
        if re.search(r"\.inputs\b", re.sub(r"(?s)\$\{\{.*?\}\}", "", code.text)):
            for name in _dispatch_inputs(index, definition):
                if re.search(r"""\bpayload\??\.inputs(\??\.|(\?\.)?\[["'])$""", before):
                    index.add(name, span)
                else:
                    index.block(name, span, "seems to read it from the event in code")
