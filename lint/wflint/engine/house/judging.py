"""Judge a workflow, job or step by a house rule in every scenario."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from wflint.api import Facts, Finding, Job, JobRun, Label, Span, Step, StepRun, Text, Value, Workflow, code
from wflint.effects.resolver import as_written
from wflint.engine.house import commands, steps
from wflint.engine.house.choices import one_by_one, with_each_choice
from wflint.engine.house.evaluation import Read, Term, is_decided_elsewhere, prepare
from wflint.engine.house.properties import COSTLY, OF_RUNNER
from wflint.engine.house.readings import UNSET, Subject, Unset, place_of, shown
from wflint.engine.house.scenario_names import scenario_name, ways_in
from wflint.expr.values import FALSE, Array, Object
from wflint.project.project import analysis
from wflint.queries.security.secret_reach import resolutions
from wflint.scenarios.memo import distinct
from wflint.scenarios.timeline import Site

_MAX_SHOWN = 120  # characters of one value in a message
_OF_USES = ("uses", "action", "owner", "ref", "pinned")
_ABSENT = {"id": UNSET, "name": UNSET, "if": UNSET, "run": UNSET, "continue-on-error": FALSE}  # where not written


class Terms(NamedTuple):
    """A house rule as the config gives it. `where` and `require` are one expression each."""

    kind: str
    where: Text | None
    require: Text
    message: Text | None
    help: Text | None
    usual_message: str  # where it has none of its own
    wants_proof: bool


class Judge:
    """Most steps and commands are cleared by their action, their keys or their program, once for all that share it."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._where = _prepared(terms.where) if terms.where else None
        self._require = _prepared(terms.require)
        self._message, self._help = _pieces(terms.message), _pieces(terms.help)
        self._usual_help = {is_doubt: _usual_help(terms, is_doubt) for is_doubt in (False, True)}
        read = {each.name for text in (terms.where, terms.require) if text for each in text.references}
        self._of_uses = [name for name in _OF_USES if f"step.{name}" in read]
        self._plain_keys = frozenset(key for key in _ABSENT if f"step.{key}" in read)
        self._reads_runner = any(name.startswith(OF_RUNNER) for name in read)
        self._starts_with_require = _is_costly(terms.where) and not _is_costly(terms.require)
        self._concerning: dict[Hashable, bool] = {}  # by a step's `uses` and the keys that it lacks
        self._programs: set[str] = set()  # all that were seen
        self._picked: set[str] = set()  # those of them whose name alone does not clear them

    def workflow(self, workflow: Workflow, facts: Facts) -> Iterator[Finding]:
        return self._in_all([(None, [run.header(workflow.blank_job) for run in facts.runs(workflow)])], facts)

    def job(self, job: Job, facts: Facts) -> Iterable[Finding]:
        return () if job.action else self._in_all([(None, facts.job_runs(job))], facts)

    def step(self, step: Step, facts: Facts) -> Iterable[Finding]:
        if self._terms.kind == "command" and not self._picks(_programs(facts, step)):
            return ()
        return self._in_all([(site, facts.reaching(site)) for site in facts.sites(step)], facts)

    def concerns(self, step: Step) -> bool:
        """A cheap test: false only if the step cannot break the rule."""
        if self._terms.kind == "command":
            return bool(as_written(step).frames)
        absent = self._plain_keys.difference(step.node.entries) if self._plain_keys else ()
        sort = step.uses.text.text if self._of_uses and step.uses else "", absent
        if (concerns := self._concerning.get(sort)) is None:
            known = {name: steps.of_uses(step, name) for name in self._of_uses} | {key: _ABSENT[key] for key in absent}
            concerns = self._concerning[sort] = not self._clears({f"step.{name}": each for name, each in known.items()})
        return concerns

    def _picks(self, programs: frozenset[str]) -> bool:
        """Whether a command of one of them could break the rule."""
        if new := programs - self._programs:
            self._programs |= new
            self._picked.update(name for name in new if not self._clears({"command.program": commands.named(name)}))
        return not programs.isdisjoint(self._picked)

    def _clears(self, known: dict[str, Value]) -> bool:
        return (self._where and self._where.truth(known)) is False or bool(self._require.truth(known))

    def _in_all(self, places: list[tuple[Site | None, Iterable[JobRun]]], facts: Facts) -> Iterator[Finding]:
        groups = [found for site, runs in places for _, found in distinct(runs, self._in_one, site, facts)]
        if not any(groups):
            return
        first: dict[Span, Finding] = {}
        for finding in (finding for found in groups for finding in found):
            first.setdefault(_span(finding), finding)
        if all(_told(found) == _told(groups[0]) for found in groups[1:]):
            yield from first.values()
            return
        # Only now is it worth asking every scenario.
        judged = [
            (run, site, _told(run.remember((self, site), self._in_one, run, site, facts)))
            for site, runs in places
            for run in runs
        ]
        for span, finding in first.items():
            outcomes = [(run, site, (span, finding.message) in found) for run, site, found in judged]
            name = scenario_name(outcomes)
            calls = [each for each in ways_in(outcomes) if each.span.file is not span.file]
            message = f"{finding.message} ({name})" if name else finding.message
            yield finding._replace(message=message, related=[*finding.related, *calls])

    def _in_one(self, run: JobRun, site: Site | None, facts: Facts) -> list[Finding]:
        step = StepRun(run, site) if site else None
        if step is None or self._terms.kind != "command":
            return self._breaches(Subject(facts, run, step))
        picked = [each for each in step.resolved.invocations if each.name in self._picked and each.words]
        findings: list[Finding] = []
        for subject in [Subject(facts, run, step, each) for each in picked]:
            if (found := self._breaches(subject)) and commands.is_command(subject):
                findings += found
        return findings

    def _breaches(self, subject: Subject) -> list[Finding]:
        if self._starts_with_require and self._require.truth(subject):
            return []
        is_picked = self._where.truth(subject) if self._where else True
        truth = is_picked is False or self._require.truth(subject)
        if truth:
            return []
        if not is_picked or (truth is None and not self._terms.wants_proof):
            return [] if subject.choice else self._in_choices(subject)
        if truth is False:
            causes = [each for read in self._require.causes(subject) for each in one_by_one(read)]
            found = [self._finding(subject, read, is_doubt=False) for read in causes]
            return found or [self._finding(subject, None, is_doubt=False)]
        doubts = self._require.doubts(subject)
        if _is_judged_elsewhere(subject, doubts):
            return []
        return [self._finding(subject, next(reversed(doubts), None), is_doubt=True)]

    def _in_choices(self, subject: Subject) -> list[Finding]:
        doubts = [read for term in (self._where, self._require) if term for read in term.doubts(subject)]
        return [
            found for each in with_each_choice(subject, doubts, self._reads_runner) for found in self._breaches(each)
        ]

    def _finding(self, subject: Subject, read: Read | None, is_doubt: bool) -> Finding:
        about = read.subject if read else subject
        place = place_of(read.value) if read else None
        span = place or about.span
        message = _filled(self._message, about) or self._terms.usual_message
        if is_doubt:
            unknown = code(read.name) if read else "that"
            message = f"{message.removesuffix('.')}, and {unknown} cannot be worked out here"
        help = _filled(self._help, about) or self._usual_help[is_doubt]
        related = list(_evidence(subject, read, span)) if place or about is not subject else []
        return Finding(message, span.label(_remark(read)) if read and not is_doubt else span, help, related)


def _is_costly(condition: Text | None) -> bool:
    return condition is not None and any(each.name.startswith(COSTLY) for each in condition.references)


def _prepared(condition: Text) -> Term:
    tree = condition.expressions[0].tree
    assert tree is not None
    return prepare(tree, condition.text)


def _pieces(text: Text | None) -> list[str | Term]:
    """A message as its plain text and its expressions."""
    if text is None:
        return []
    found: list[str | Term] = []
    at = 0
    for start, end, tree, _ in text.expressions:
        found += [text.text[at:start], prepare(tree, text.text) if tree else "?"]
        at = end
    return [*found, text.text[at:]]


def _span(finding: Finding) -> Span:
    return finding.span.span if isinstance(finding.span, Label) else finding.span


def _told(findings: list[Finding]) -> set[tuple[Span, str]]:
    return {(_span(each), each.message) for each in findings}


@analysis
def _programs(facts: Facts, step: Step) -> frozenset[str]:
    return frozenset(each.name for found in resolutions(facts, step) for each in found.invocations if each.words)


def _is_judged_elsewhere(subject: Subject, doubts: list[Read]) -> bool:
    """Whether a callee decides, or the scenario stands for the callers of an action or of a workflow that has some."""
    if subject.job.action or is_decided_elsewhere(doubts):
        return True
    return subject.run.event_name is None and bool(subject.facts.calls.callers(subject.run.workflow_run.top.workflow))


def _filled(pieces: list[str | Term], subject: Subject) -> str:
    texts = (each if isinstance(each, str) else _cut(shown(each.value(subject))) for each in pieces)
    return " ".join("".join(texts).split())


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_SHOWN else text[: _MAX_SHOWN - 3] + "..."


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
