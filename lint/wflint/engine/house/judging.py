"""Judge a workflow, job or step by a house rule in every scenario."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from wflint.api import Facts, Finding, Job, JobRun, Label, Span, Step, StepRun, Text, Value, Workflow, code
from wflint.engine.house import commands, steps
from wflint.engine.house.evaluation import Evaluation, Read, is_decided_elsewhere
from wflint.engine.house.readings import Subject, Unset, place_of, shown
from wflint.engine.house.scenario_names import scenario_name
from wflint.expr.values import UNKNOWN, Array, Object
from wflint.project.project import analysis
from wflint.queries.security.secret_reach import resolutions
from wflint.scenarios.memo import distinct
from wflint.scenarios.timeline import Site

_MAX_SHOWN = 120  # characters of one value in a message
_OF_USES = ("uses", "action", "owner", "ref", "pinned")


class Terms(NamedTuple):
    """A house rule as the config gives it. `where` and `require` are one expression each."""

    kind: str
    where: Text | None
    require: Text
    message: Text | None
    help: Text | None
    summary: str
    wants_proof: bool


class Judge:
    """Most steps and commands are cleared by their action or program alone, once for all that share it."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._may_break: dict[Hashable, bool] = {}

    def workflow(self, workflow: Workflow, facts: Facts) -> Iterator[Finding]:
        return self._in_all([(None, [run.header(workflow.blank_job) for run in facts.runs(workflow)])], facts)

    def job(self, job: Job, facts: Facts) -> Iterable[Finding]:
        return () if job.action else self._in_all([(None, facts.job_runs(job))], facts)

    def step(self, step: Step, facts: Facts) -> Iterable[Finding]:
        if self._terms.kind == "command":
            may_break = any(map(self._concerns_program, _programs(facts, step)))
        else:
            may_break = self._concerns(step.uses and step.uses.text.text, _of_uses, step)
        return self._in_all([(site, facts.reaching(site)) for site in facts.sites(step)], facts) if may_break else ()

    def _concerns_program(self, name: str) -> bool:
        found = self._may_break.get(name)
        return self._concerns(name, _of_program, name) if found is None else found

    def _concerns(self, key: Hashable, fix: Callable[..., Mapping[str, Value]], *arguments: object) -> bool:
        if key not in self._may_break:
            where, require, fixed = self._terms.where, self._terms.require, fix(*arguments)
            is_picked = where is None or _truth(where, Evaluation(where.scalar, None, fixed)) is not False
            self._may_break[key] = is_picked and not _truth(require, Evaluation(require.scalar, None, fixed))
        return self._may_break[key]

    def _in_all(self, places: list[tuple[Site | None, Iterable[JobRun]]], facts: Facts) -> Iterator[Finding]:
        groups = [found for site, runs in places for _, found in distinct(runs, self._in_one, site, facts)]
        first: dict[Span, Finding] = {}
        for finding in (finding for found in groups for finding in found):
            first.setdefault(_span(finding), finding)
        if not first or all(_told(found) == _told(groups[0]) for found in groups[1:]):
            yield from first.values()
            return
        # Only now is it worth asking every scenario.
        judged = [
            (run, site, _told(run.remember((self, site), self._in_one, run, site, facts)))
            for site, runs in places
            for run in runs
        ]
        for span, finding in first.items():
            name = scenario_name([(run, site, (span, finding.message) in found) for run, site, found in judged])
            yield finding._replace(message=f"{finding.message} ({name})") if name else finding

    def _in_one(self, run: JobRun, site: Site | None, facts: Facts) -> list[Finding]:
        subject = Subject(facts, run, StepRun(run, site) if site else None)
        if self._terms.kind != "command":
            return list(self._breaches(subject))
        invocations = filter(commands.is_command, subject.step.resolved.invocations)
        picked = (each for each in invocations if self._concerns_program(each.name))
        return [finding for each in picked for finding in self._breaches(subject._replace(invocation=each))]

    def _breaches(self, subject: Subject) -> Iterator[Finding]:
        where, require = self._terms.where, self._terms.require
        if where and not _truth(where, Evaluation(where.scalar, subject)):
            return
        evaluation = Evaluation(require.scalar, subject)
        truth = _truth(require, evaluation)
        if truth is False:
            found = [self._finding(subject, read, is_doubt=False) for read in evaluation.deciding]
            yield from found or [self._finding(subject, None, is_doubt=False)]
        elif truth is None and self._terms.wants_proof and not _is_judged_elsewhere(subject, evaluation.doubts):
            yield self._finding(subject, next(reversed(evaluation.doubts), None), is_doubt=True)

    def _finding(self, subject: Subject, read: Read | None, is_doubt: bool) -> Finding:
        terms, about = self._terms, read.subject if read else subject
        span = (place_of(read.value) if read else None) or about.span
        message = _filled(terms.message, about) if terms.message else terms.summary
        if is_doubt:
            message = (
                f"{message.removesuffix('.')}, and {code(read.name) if read else 'that'} cannot be worked out here"
            )
        help = _filled(terms.help, about) if terms.help else _usual_help(terms, is_doubt)
        related = list(_evidence(subject, read, span))
        return Finding(message, span.label(_remark(read)) if read and not is_doubt else span, help, related)


def _truth(text: Text, evaluation: Evaluation) -> bool | None:
    tree = text.expressions[0].tree
    assert tree is not None
    return evaluation.result(tree).truth


def _span(finding: Finding) -> Span:
    return finding.span.span if isinstance(finding.span, Label) else finding.span


def _told(findings: list[Finding]) -> set[tuple[Span, str]]:
    return {(_span(each), each.message) for each in findings}


def _of_uses(step: Step) -> dict[str, Value]:
    return {f"step.{name}": steps.of_uses(step, name) for name in _OF_USES}


def _of_program(name: str) -> dict[str, Value]:
    return {"command.program": Value.of(commands.program_name(name)) if name else UNKNOWN}


@analysis
def _programs(facts: Facts, step: Step) -> frozenset[str]:
    return frozenset(each.name for found in resolutions(facts, step) for each in found.invocations if each.words)


def _is_judged_elsewhere(subject: Subject, doubts: list[Read]) -> bool:
    """Whether a callee decides, or the scenario stands for the callers of an action or of a workflow that has some."""
    if subject.job.action or is_decided_elsewhere(doubts):
        return True
    return subject.run.event_name is None and bool(subject.facts.calls.callers(subject.run.workflow_run.top.workflow))


def _filled(text: Text, subject: Subject) -> str:
    pieces, at = [], 0
    for start, end, tree, _ in text.expressions:
        value = shown(Evaluation(text.scalar, subject).result(tree)) if tree else "?"
        pieces += [text.text[at:start], value if len(value) <= _MAX_SHOWN else value[: _MAX_SHOWN - 3] + "..."]
        at = end
    return " ".join("".join([*pieces, text.text[at:]]).split())


def _usual_help(terms: Terms, is_doubt: bool) -> str:
    if is_doubt:
        return f"write the value out, so that {code(terms.require.text, 160)} can be checked"
    if terms.require.text == "false":
        return f"the house rule allows no such {terms.kind}"
    return f"the house rule requires {code(terms.require.text, 160)}"


def _remark(read: Read) -> str:
    if isinstance(read.value, Unset):
        return f"{code(read.name)} is not set"
    verb = "has" if read.is_item or isinstance(read.value.only, Array | Object) else "is"
    return f"{code(read.name)} {verb} {code(shown(read.value))}"


def _evidence(subject: Subject, read: Read | None, span: Span) -> Iterator[Label]:
    """Where the value is used and what was judged, if the finding stands elsewhere."""
    written = read.value.written if read else None
    if written and not written.span.overlaps(span):
        yield written.span.label("used here")
    elif subject.invocation:
        yield from [] if subject.span.overlaps(span) else [subject.span.label("for this command")]
    elif subject.step_run:
        yield from [] if subject.step.step.node.span.contains(span) else [subject.span.label("for this step")]
    elif subject.job.path and span != subject.span and not subject.job.node.span.contains(span):
        yield subject.span.label("for this job")
