"""Run rules over files. A rule that crashes is named, and the others still run."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from wflint.analysis.dryrun.memo import distinct
from wflint.analysis.dryrun.steps import StepRun
from wflint.api import (
    Action,
    Definition,
    Facts,
    Field,
    Finding,
    Job,
    JobRun,
    Label,
    Rule,
    Severity,
    Span,
    Step,
    Workflow,
)
from wflint.engine.diagnostic import display_path
from wflint.engine.foreign import brought_home
from wflint.errors import UsageError
from wflint.source.nodes import Mapping


class Reported(NamedTuple):
    rule: Rule
    finding: Finding
    span: Span
    severity: Severity


class Checker:
    def __init__(self, facts: Facts, rules: Iterable[Rule]) -> None:
        self.facts = facts
        self.faults: list[str] = []
        self._found: dict[Hashable, Reported] = {}
        self._rules: dict[type, dict[Callable[[Any], object] | None, list[Rule]]] = {}
        for rule in rules:
            self._rules.setdefault(rule.subject, {}).setdefault(rule.only, []).append(rule)

    def check(self, definition: Workflow | Action) -> None:
        self.run(Definition, [definition], definition)
        if not isinstance(definition.document.root, Mapping):
            return
        self.run(type(definition), [definition], definition)
        self.run(Field, definition.fields, definition)
        self.check_jobs(definition)

    def check_jobs(self, definition: Workflow | Action) -> None:
        jobs, steps = definition.all_jobs if isinstance(definition, Workflow) else [], definition.steps
        for subject, found in ((Job, jobs), (JobRun, jobs), (Step, steps), (StepRun, steps)):
            self.run(subject, found, definition)

    def run(self, kind: type, subjects: Sequence[Any], definition: Definition) -> None:
        for only, rules in self._rules.get(kind, {}).items():
            chosen = None
            for rule in rules:
                try:
                    if chosen is None:
                        chosen = list(filter(only, subjects)) if only else subjects
                    for finding in self._findings(rule, chosen):
                        self._add(rule, finding)
                except UsageError:
                    raise
                except Exception as error:
                    where = display_path(definition.file.path)
                    self.faults.append(f"rule {rule.id} crashed on {where}: {describe(error)}")

    def _findings(self, rule: Rule, subjects: Sequence[Any]) -> Iterator[Finding]:
        check, facts, dry_run = rule.check, self.facts, self.facts.dry_run
        for subject in subjects:
            if rule.subject is JobRun:
                for _, findings in distinct(dry_run.job_runs(subject), lambda run: list(check(run, facts))):
                    yield from findings
            elif rule.subject is StepRun:
                for _, findings in facts.ask_step(subject, lambda run: list(check(run, facts))):
                    yield from findings
            else:
                yield from check(subject, facts)

    def _add(self, rule: Rule, reported: Finding) -> None:
        finding = brought_home(rule, reported, self.facts.calls) if self.facts.calls.foreign else reported
        if finding is None:
            return
        span = finding.span.span if isinstance(finding.span, Label) else finding.span
        severity, key = finding.severity or rule.severity, (rule.id, span, finding.key)
        if key not in self._found or severity.rank > self._found[key].severity.rank:
            self._found[key] = Reported(rule, finding, span, severity)

    def take(self) -> list[Reported]:
        """What was found since the last call, less the findings whose cause another rule reports."""
        found, self._found = list(self._found.values()), {}
        spans: dict[Hashable, list[Span]] = {}
        for each in found:
            spans.setdefault((each.rule.id, each.span.file), []).append(each.span)

        def is_repeat(each: Reported) -> bool:
            others = (span for id in each.rule.yields_to for span in spans.get((id, each.span.file), ()))
            return any(map(each.span.overlaps, others))

        return [each for each in found if not is_repeat(each)]


def describe(error: Exception) -> str:
    """The error and the line that raised it, for a bug report."""
    frame = error.__traceback__
    while frame is not None and frame.tb_next is not None:
        frame = frame.tb_next
    place = f" ({frame.tb_frame.f_globals.get('__name__')}, line {frame.tb_lineno})" if frame else ""
    return f"{type(error).__name__}: {str(error)[:200]}{place}"
