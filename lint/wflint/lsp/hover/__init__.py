"""What the dry run knows about the thing under the pointer, as Markdown."""

from pathlib import Path

from wflint.api import Facts
from wflint.lsp.assist.mending import readable_definition, readable_document
from wflint.lsp.assist.places import field_at, is_assisted, is_config, job_at, step_at
from wflint.lsp.assist.showing import Writer, discreet, paragraphs
from wflint.lsp.hover import config, expressions, jobs, machines, uses
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.source.file import Span
from wflint.source.nodes import Document, KeyPath, Mapping, Node, Scalar, Sequence


def hover(facts: Facts, path: Path, offset: int, as_config: bool = False) -> tuple[str, Span] | None:
    """With the text that it is about."""
    file = facts.repository.source(path)
    if not is_assisted(file, as_config):
        return None
    definition = None if as_config or is_config(path) else facts.repository.definition(path)
    if definition and definition.document.root is None:  # one that was read in spite of a mistake keeps its callers
        definition = readable_definition(facts, path)
    document = definition.document if definition else readable_document(file)
    if (found := _scalar_at(document, offset)) is None:
        return None
    keys, scalar, is_key = found
    writer = Writer(discreet(facts), file, document)
    if definition is None:
        text, span = config.about(writer, document, keys, scalar, is_key, offset)
    else:
        text, span = _about_expression(writer, definition, keys, is_key, offset)
        named = _about_name(writer, definition, keys, scalar, is_key, offset)
        text, span = paragraphs(text, named), span if span and not is_key else scalar.span
    return (text, Span(file, span.start, span.end)) if text and span else None


def _scalar_at(document: Document, offset: int) -> tuple[KeyPath, Scalar, bool] | None:
    """With its path, and whether it is a key."""
    node: Node | None = document.root
    path: KeyPath = ()
    while isinstance(node, (Mapping, Sequence)):
        children = (
            enumerate(node.items) if isinstance(node, Sequence) else ((k, e.value) for k, e in node.entries.items())
        )
        for name, (key, _, _) in node.entries.items() if isinstance(node, Mapping) else ():
            if key.start <= offset < key.end:
                return (*path, name), key, True
        part, node = next(((part, each) for part, each in children if each.start <= offset < each.end), ("", None))
        path = (*path, part)
    return (path, node, False) if isinstance(node, Scalar) else None


def _about_expression(
    writer: Writer, definition: Workflow | Action, path: KeyPath, is_key: bool, offset: int
) -> tuple[str, Span | None]:
    field = next((each for each in definition.fields if each.path == path and not each.is_key), None)
    return expressions.about(writer, field, None if is_key else offset) if field else ("", None)


def _about_name(
    writer: Writer, definition: Workflow | Action, path: KeyPath, scalar: Scalar, is_key: bool, offset: int
) -> str:
    owner = step_at(definition, path) or (job_at(definition, path) if isinstance(definition, Workflow) else None)
    match owner, path[len(owner.path) :] if owner else path:
        case (Job() as job, ()):
            return jobs.about(writer, job)
        case (Job() as job, ("needs", *_)) if not is_key and scalar.text.lower() in job.workflow.jobs:
            return jobs.about(writer, job.workflow.jobs[scalar.text.lower()])
        case (Job() as job, ("runs-on", *_)):
            return machines.of_job(writer, job)
        case (Job() | Step() as user, ("uses",)):
            return uses.about(writer, user)
        case (Job() | Step() as user, ("with" | "secrets" as table, str(name))) if is_key:
            return uses.about_parameter(writer, user, table, name)
        case (None, ("on", _, "inputs", str(name)) | ("inputs", str(name))) if is_key and "'" not in name:
            return expressions.about_input(writer, field_at(definition, ("env", name), f"inputs['{name}']"), name)
        case (Job() as job, ("strategy" | "with", *_)) if not is_key:
            return machines.of_label(writer, [job], offset, scalar)
        case (None, ("on", _, "inputs", _, "default" | "options", *_)) if not is_key:
            return machines.of_label(writer, definition.all_jobs, offset, scalar)
    return ""
