"""The outline of a workflow or an action."""

from typing import NamedTuple

from wflint.api import Action, Job, Step, Text, Workflow
from wflint.source.file import Span
from wflint.source.nodes import Entry, Node, entries

_TABLES = {"inputs": "property", "secrets": "key", "outputs": "field", "env": "variable", "services": "object"}


class Heading(NamedTuple):
    """`kind` is one of the protocol's kinds of symbol. `span` lies within `whole`, and `children` do too."""

    name: str
    kind: str
    span: Span
    whole: Span
    children: "list[Heading]"
    detail: str = ""


def outline(definition: Workflow | Action) -> list[Heading]:
    found = _tables(definition.node)
    if isinstance(definition, Action):
        if runs := definition.node.entry("runs"):
            found.append(_heading(runs, "namespace", list(map(_step, definition.steps))))
    else:
        if on := definition.node.entry("on"):
            found.append(_heading(on, "namespace", _events(definition, on)))
        if jobs := definition.node.entry("jobs"):
            by_key = {job.key: job for job in definition.all_jobs}
            listed = [_job(entry, by_key[entry.key]) for entry in entries(jobs.value) if entry.key in by_key]
            found.append(_heading(jobs, "namespace", listed))
    return sorted(found, key=lambda each: each.whole.start)


def _heading(entry: Entry, kind: str, children: list[Heading], detail: Text | None = None) -> Heading:
    """What an alias repeats is listed where it is written."""
    whole = Span(entry.key.file, entry.key.start, max(entry.key.end, entry.end))
    inside = sorted((each for each in children if whole.contains(each.whole)), key=lambda each: each.whole.start)
    return Heading(entry.key.text, kind, entry.key.span, whole, inside, detail.text if detail else "")


def _tables(node: Node) -> list[Heading]:
    return [
        _heading(table, "namespace", [_heading(each, kind, []) for each in entries(table.value)])
        for key, kind in _TABLES.items()
        if (table := node.entry(key))
    ]


def _events(workflow: Workflow, on: Entry) -> list[Heading]:
    written = [_heading(entry, "event", _tables(entry.value)) for entry in entries(on.value)]
    return written or [Heading(name, "event", each.span, each.span, []) for name, each in workflow.triggers.items()]


def _job(entry: Entry, job: Job) -> Heading:
    detail = job.name or (job.uses.text if job.uses else None)
    return _heading(entry, "class", [*_tables(job.node), *map(_step, job.steps)], detail)


def _step(step: Step) -> Heading:
    whole = step.node.span
    span = step.span if whole.contains(step.span) else whole
    return Heading(step.title, "method", span, whole, [], step.id.text if step.id and step.name else "")
