"""Where the workflow, action, script or make target that is named at a place lies."""

from collections.abc import Iterator
from pathlib import Path

from wflint.api import Facts, StepRun
from wflint.effects.flow.script_flow import ScriptFlow
from wflint.effects.kinds.files import ReadFile
from wflint.effects.make import makefile_of
from wflint.effects.tracked_files import repository_path
from wflint.model.workflow import Job, Step
from wflint.queries.scripts.environment import variants
from wflint.source.file import Span


def called_at(facts: Facts, path: Path, offset: int) -> list[Span]:
    """There are several where scenarios differ."""
    definition = facts.repository.definition(path)
    cursor = Span(definition.file, offset, offset)
    parts: list[Job | Step] = [*definition.all_jobs, *definition.steps]
    found: list[Span] = []
    for part in parts:
        if part.uses and part.uses.text.span.contains(cursor):
            used = facts.calls.callee(part) if isinstance(part, Job) else facts.calls.action(part)
            found += [Span(used.file, 0, 0)] if used else []
        elif isinstance(part, Step) and part.node.span.contains(cursor):
            runs = (run for site in facts.sites(part) for run in variants(facts, site))
            found += [span for run in runs for span in _run_at(facts, run, cursor)]
    return list(dict.fromkeys(found))


def _run_at(facts: Facts, run: StepRun, cursor: Span) -> Iterator[Span]:
    repository = facts.repository
    for operand in (each for read in ReadFile.each(run) for each in read.files):
        inner = repository_path(run.place, operand.path) if operand.span.contains(cursor) else None
        if path := repository.find(inner) if inner else None:
            yield Span(repository.source(path), 0, 0)
    for frame in run.resolved.frames:
        if (caller := frame.caller) and frame.kind == "package" and caller.span.contains(cursor):
            yield frame.text.span
        elif (
            caller and frame.path and (word := caller.script_file) and caller.frame.text.span_of(word).contains(cursor)
        ):
            yield Span(frame.text.scalar.file, 0, 0)
    for invocation in run.resolved.invocations:
        is_make = invocation.entry.get("runs_task") == "make" and invocation.span.contains(cursor)
        if makefile := makefile_of(ScriptFlow(run.place, invocation.frame), invocation) if is_make else None:
            text = invocation.frame.text
            goals = [name for name, word in makefile.goals if text.span_of(word).contains(cursor)]
            for source, start, end in (rule.targets for name in goals for rule in makefile.rules.get(name or "", ())):
                yield source.span_of(start, end)
            if text.span_of(invocation.words[0]).contains(cursor):
                yield Span(makefile.file, 0, 0)
