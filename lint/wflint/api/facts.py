"""What a rule may ask about the repository."""

from typing import TYPE_CHECKING, overload

from wflint.api.checkers import CHECKERS, Checker
from wflint.catalog import github
from wflint.effects.dry_run import DryRun
from wflint.effects.steps import StepRun
from wflint.expr.values import Value
from wflint.model.parts import Trigger
from wflint.model.text import Text
from wflint.model.workflow import Definition, Job, Step, Workflow
from wflint.project.file_tree import FileTree, file_tree
from wflint.queries.conditions.verdict import Cause, Verdict
from wflint.queries.conditions.verdicts import verdicts
from wflint.queries.emptiness import explain_empty
from wflint.queries.producers import Consumer, Supply
from wflint.queries.security.outlets import Sink
from wflint.queries.security.taints import RunTest, S, Taint, taints
from wflint.queries.security.trust import TriggerTrust, Trust
from wflint.queries.timing.untimed_jobs import UntimedJob, untimed_jobs
from wflint.scenarios.runs import JobRun, WorkflowRun
from wflint.source.file import Label, Problem

if TYPE_CHECKING:
    from wflint.queries.losses.losses import Loss


class Facts(DryRun):
    """The dry run, with the queries that are no question about one subject alone."""

    before: "Facts | None" = None
    """Under `--since`, the same repository before the change. A file that did not change is one object in both.

    Its spans are in files that may no longer exist, so a finding says in words what was there, and labels none.
    """

    github = github  # GitHub's own events, contexts, limits and token scopes

    @property
    def files(self) -> FileTree:
        """The files that the repository tracks."""
        return file_tree(self)

    def problems(self, subject: Definition | Job | Step | StepRun, kind: str) -> list[Problem]:
        """What the checker for this kind of problem finds. A static one runs once for each subject."""
        if isinstance(subject, StepRun):
            return [problem for problem in CHECKERS[kind](self, subject) if problem.kind == kind]
        key = CHECKERS[kind], subject  # as `analysis`, without the cost of its call: most rules ask this
        found: dict[str, list[Problem]] | None = self.answers.get(key)
        if found is None:
            found = self.answers[key] = self._problems_by_kind(*key)
        return found.get(kind, [])

    def _problems_by_kind(self, checker: Checker, subject: Definition | Job | Step) -> dict[str, list[Problem]]:
        found: dict[str, list[Problem]] = {}
        for problem in checker(self, subject):
            assert CHECKERS[problem.kind] is checker, "no rule could ask for this problem"
            found.setdefault(problem.kind, []).append(problem)
        return found

    def verdicts(self, definition: Definition, *causes: Cause) -> list[Verdict]:
        """The tests and conditions of a file whose outcome is fixed by one of these causes. Each has one cause."""
        found = verdicts(self, definition)
        return [verdict for cause in causes for verdict in found.get(cause, ())]

    def untimed_jobs(self, workflow: Workflow) -> list[UntimedJob]:
        """The jobs that could set `timeout-minutes` and do not, each with what a hang would cost."""
        return untimed_jobs(self, workflow)

    def why_empty(self, run: JobRun, text: Text, value: Value) -> tuple[str, list[Label]] | None:
        """The scenario in which a text of the job is empty, as in "on `push`", and what fails to supply its value.

        None where the cause is a mistake of its own: a read of something that is not there, or a refused call.
        """
        return explain_empty(self, run, text, value)

    def producers(self, consumer: Consumer) -> Supply:
        """Who supplies a file, a variable, an output, an artifact or a cache entry that is read, or why nobody does."""
        return Supply(consumer)

    def losses(self, definition: Definition) -> "list[Loss]":
        """What the file's jobs still need, and had a producer of only `before` the change. Empty in a plain run."""
        if self.before is None:
            return []
        from wflint.queries.losses.losses import losses

        return list(losses(self, self.before, definition))

    def taints(self, step: Step, source: type[S], *sinks: Sink, when: RunTest | None = None) -> list[Taint[S]]:
        """Where a `Secret`, or `Untrusted` or `Unvetted` text, reaches these sinks in a step or the code that it runs.

        The result covers all scenarios, or those that pass `when`, and is in the order of the text.
        """
        return taints(self, step, source, sinks, when)

    @overload
    def trust(self, subject: JobRun | StepRun) -> Trust: ...
    @overload
    def trust(self, subject: Trigger | WorkflowRun) -> TriggerTrust: ...
    def trust(self, subject: JobRun | StepRun | Trigger | WorkflowRun) -> TriggerTrust:
        """What an outsider can do by a trigger and, for the run of a job or step, what stands in their way."""
        return Trust(self, subject) if isinstance(subject, (JobRun, StepRun)) else TriggerTrust(self, subject)
