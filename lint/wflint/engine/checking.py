"""Run rules over files. A rule that crashes is named, and the others still run."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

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
from wflint.effects.steps import StepRun
from wflint.engine.diagnostic import display_path
from wflint.engine.foreign import brought_home
from wflint.engine.redaction import Redactor
from wflint.errors import UsageError
from wflint.project.repository import YAML_SUFFIXES
from wflint.scenarios.memo import gathered
from wflint.scenarios.timeline import Site
from wflint.source.nodes import Mapping


class Reported(NamedTuple):
    rule: Rule
    finding: Finding
    span: Span
    severity: Severity


class Result(NamedTuple):
    """Of checking one file. Its findings may lie in others."""

    found: list[Reported]
    faults: list[str]


Check = Callable[[Any, Facts], Iterable[Finding]]
Batch = tuple[type, Sequence[Any]]  # subjects, and the annotation of the rules that take them


class _Awaited:
    """Stands for the subject of the rules that wait for a program."""


class Checker:
    def __init__(self, facts: Facts, rules: Iterable[Rule]) -> None:
        self.facts = facts
        self._rules: dict[type, dict[Callable[[Any], object] | None, list[Rule]]] = {}
        self.by_id = {rule.id: rule for rule in rules}
        self._starts: list[Callable[[Facts], object]] = []
        for rule in self.by_id.values():
            self._rules.setdefault(_Awaited if rule.starts else rule.subject, {}).setdefault(rule.only, []).append(rule)
            if rule.starts:
                self._starts.append(rule.starts)

    def start_programs(self) -> None:
        for start in self._starts:
            # The rule meets the same error again, and reports it.
            with suppress(Exception):
                start(self.facts)

    def await_programs(self) -> list[Result]:
        """Run the rules that started one. Only the process that did so can wait for it."""
        return [self.run([(_Awaited, [definition])], definition) for definition in self.facts.linted]

    def check(self, definition: Workflow | Action) -> Result:
        """Of another repository's file, only what can depend on our calls to it is checked."""
        batches: list[Batch] = []
        is_parsed = isinstance(definition.document.root, Mapping)
        if definition.file not in self.facts.calls.foreign:
            batches += [(Definition, [definition])]
            batches += [(type(definition), [definition]), (Field, definition.fields)] if is_parsed else []
        jobs, steps = definition.all_jobs if isinstance(definition, Workflow) else [], definition.steps
        return self.run([*batches, (Job, jobs), (JobRun, jobs), (Step, steps), (StepRun, steps)], definition)

    def run(self, batches: list[Batch], definition: Definition) -> Result:
        result = Result([], [])
        for kind, subjects in batches:
            ask = _ask_step_runs if kind is StepRun else _ask_job_runs if kind is JobRun else _ask
            for only, rules in self._rules.get(kind, {}).items() if subjects else ():
                chosen = None
                for rule in rules:
                    try:
                        if chosen is None:
                            chosen = self._chosen(kind, subjects, only)
                        if not chosen:
                            break
                        if findings := ask(rule.check, chosen, self.facts):
                            result.found.extend(
                                self._reported(rule, [self._with_chain(each, definition) for each in findings])
                            )
                    except UsageError:
                        raise
                    except Exception as error:
                        reason = Redactor([definition.document]).mask(describe(error))
                        result.faults.append(
                            f"rule {rule.id} crashed on {display_path(definition.file.path)}: {reason}"
                        )
        return result

    def _chosen(self, kind: type, subjects: Sequence[Any], only: Callable[[Any], object] | None) -> Sequence[Any]:
        """What the rules with one `only` are asked about. For runs, that is the scenarios of each job or site."""
        facts, chosen = self.facts, list(filter(only, subjects)) if only else subjects
        if kind is StepRun:
            return [(site, facts.reaching(site)) for step in chosen for site in facts.sites(step)]
        return list(map(facts.job_runs, chosen)) if kind is JobRun else chosen

    def _with_chain(self, finding: Finding, definition: Definition) -> Finding:
        """A finding in a script or a Makefile shows the way there from the step, and has no fix."""
        place = finding.span if isinstance(finding.span, Label) else finding.span.label("is reached here")
        chains = self.facts.chains.get(place.span.file)
        if not chains or place.span.file.path.suffix in YAML_SUFFIXES:
            return finding

        def distance(reached: tuple[Job, Span, list[Label]]) -> tuple[bool, bool, int]:
            job, start, _ = reached
            return (
                job.node.file is not definition.file,
                start.start > place.span.start,
                abs(place.span.start - start.start),
            )

        chain = min(chains, key=distance)[2]
        trail = [label for label in finding.trail or [place] if label.span.file is place.span.file]
        before = [label for label in finding.trail if label not in trail]
        return finding._replace(trail=[*before, *chain, *trail], fix=None)

    def _reported(self, rule: Rule, findings: list[Finding]) -> Iterator[Reported]:
        calls = self.facts.calls
        for finding in filter(
            None, (brought_home(rule, each, calls) for each in findings) if calls.foreign else findings
        ):
            span = finding.span.span if isinstance(finding.span, Label) else finding.span
            # A key may be any object, but a result has to pass between processes.
            yield Reported(rule, finding._replace(key=hash(finding.key)), span, finding.severity or rule.severity)


def _ask(check: Check, subjects: Sequence[Any], facts: Facts) -> list[Finding]:
    found: list[Finding] = []
    for subject in subjects:
        found += check(subject, facts)
    return found


def _ask_job_runs(check: Check, subjects: Sequence[Any], facts: Facts) -> list[Finding]:
    return [each for runs in subjects for each in gathered(runs, check, facts)]


def _ask_step_runs(check: Check, subjects: Sequence[Any], facts: Facts) -> list[Finding]:
    return [each for site, runs in subjects for each in gathered(runs, _check_step, site, check, facts)]


def _check_step(run: JobRun, site: Site, check: Check, facts: Facts) -> Iterable[Finding]:
    return check(StepRun(run, site), facts)


def one_for_each_cause(results: Iterable[Result]) -> list[Reported]:
    """The gravest finding of a rule at each place, less those whose cause another rule reports."""
    gravest: dict[Hashable, Reported] = {}
    for each in (each for result in results for each in result.found):
        key = (each.rule.id, each.span, each.finding.key)
        if key not in gravest or each.severity.rank > gravest[key].severity.rank:
            gravest[key] = each
    found = _without_effects(
        _without_doubles(list(gravest.values())), lambda rule: rule.id, lambda rule: rule.yields_to
    )
    return _without_effects(
        found, lambda rule: rule.voids_text, lambda r: () if r.voids_text or r.is_security else (True,)
    )


def _without_doubles(found: list[Reported]) -> list[Reported]:
    """What rests on the old side of a change replaces a note with its cause, and gives way to anything graver."""
    doubles: set[int] = set()
    for each in (each for each in found if each.rule.needs == "since"):
        places = [each.span, *(label.span for label in each.finding.related)]
        causes = (other for other in found if other.rule.id in each.rule.yields_to)
        same = [other for other in causes if any(map(other.span.overlaps, places))]
        doubles.update(map(id, same if all(other.severity is Severity.NOTE for other in same) else [each]))
    return [each for each in found if id(each) not in doubles] if doubles else found


def _without_effects(
    found: list[Reported], kind_of: Callable[[Rule], Hashable], causes_of: Callable[[Rule], Iterable[Hashable]]
) -> list[Reported]:
    """Less each finding that overlaps one of a kind that causes it."""
    spans: dict[Hashable, list[Span]] = {}
    for each in found:
        spans.setdefault((kind_of(each.rule), each.span.file), []).append(each.span)

    def is_effect(each: Reported) -> bool:
        others = (span for kind in causes_of(each.rule) for span in spans.get((kind, each.span.file), ()))
        return any(map(each.span.overlaps, others))

    return [each for each in found if not is_effect(each)]


def describe(error: Exception) -> str:
    """The error and the line that raised it, for a bug report."""
    frame = error.__traceback__
    while frame is not None and frame.tb_next is not None:
        frame = frame.tb_next
    place = f" ({frame.tb_frame.f_globals.get('__name__')}, line {frame.tb_lineno})" if frame else ""
    return f"{type(error).__name__}: {str(error)[:200]}{place}"
