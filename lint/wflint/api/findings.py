"""What a rule is made of."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import wraps
from typing import Any, NamedTuple

from wflint.api.facts import Facts
from wflint.model.workflow import Step
from wflint.source.edits import Edit, Fix
from wflint.source.file import Label, Problem, Span
from wflint.source.severity import Severity as Severity
from wflint.wording import code, did_you_mean


class Finding(NamedTuple):
    """`related` is the evidence, and `trail` the way that a value took, from its source to `span`.

    A rule reports a span once, at the highest severity that it gave. `key` keeps several findings on one span apart.
    `places` counts the copies of the mistake that one finding stands for, so that a baseline notices one more.
    """

    message: str
    span: Span | Label
    help: str
    related: Sequence[Label] = ()
    severity: Severity | None = None
    fix: Fix | None = None
    trail: Sequence[Label] = ()
    key: Hashable = None
    places: int = 1

    @staticmethod
    def of(problem: Problem, severity: Severity | None = None) -> "Finding":
        """Report a static problem with its fix, at its own severity unless another is given."""
        _, span, message, help, related, new, own, fix, places = problem
        fix = fix if new is None else Fix.unsafe(f"write {code(new)}", Edit(span, new))
        return Finding(message, span, help, related, severity or own, fix, key=message, places=places)

    def suggest(self, guess: str | None, write: Callable[[str], Edit | None] | None = None) -> "Finding":
        """If there is a guess at what was meant, offer it as the help, and as the fix that `write(guess)` makes."""
        if not guess:
            return self
        return self._replace(help=did_you_mean(guess), fix=write and Fix.unsafe(f"write {code(guess)}", write(guess)))


Check = Callable[[Any, Facts], Iterable[Finding]]


class Rule(NamedTuple):
    id: str
    severity: Severity
    check: Check
    subject: type
    only: Callable[[Any], object] | None
    is_strict: bool
    is_security: bool
    voids_text: bool
    yields_to: tuple[str, ...]
    aliases: tuple[str, ...]
    needs: str | None
    starts: Callable[[Facts], object] | None
    is_one_decision: bool


def rule(
    id: str,
    severity: Severity,
    *,
    only: Callable[[Any], object] | None = None,
    strict: bool = False,
    security: bool = False,
    voids_text: bool = False,
    yields_to: tuple[str, ...] = (),
    aliases: tuple[str, ...] = (),
    needs: str | None = None,
    starts: Callable[[Facts], object] | None = None,
    one_decision: bool = False,
) -> Callable[[Check], Rule]:
    """Make a module's `check(subject, facts)` a rule. The annotation of `subject` decides what it is called with.

    | subject | called for |
    |---|---|
    | `Definition` | every file, even one that could not be parsed |
    | `Workflow`, `Action` | every such file that holds a mapping |
    | `Job` | every job of a workflow |
    | `Step` | every step of a workflow or composite action |
    | `Field` | every scalar with an expression |
    | `JobRun`, `StepRun` | every scenario that can run, save those that the rule could not tell from an earlier one |
    | `Suppression` | every suppression comment, after the other rules have run |
    | a class with `each(whole, facts)` | all that this yields for each `whole`, which is one of the above |

    `only` is a cheap test of the subject (for a run: of its job or step) that spares the rule the rest. A class with
    `each` may bring its own.
    `strict` leaves the rule out of the default profile. `security` makes its SARIF results security alerts.
    `voids_text` says that the reported text is not read as it was meant. What other rules say of that text follows
    from this and is dropped, unless it concerns security.
    `yields_to` names rules whose finding on the same text has the same cause. `aliases` are its former ids.
    `needs` is the setting, such as `online`, without which its silence says nothing about a suppression.
    `starts` sets a program to work before any rule runs. The rule takes a `Definition`, and runs after the others.
    `one_decision` reports all that the rule finds in a repository as one finding, since it is settled once.
    """

    def define(check: Check) -> Rule:
        subject = _subject_of(check)
        test = only
        if (each := getattr(subject, "each", None)) is not None:
            test = only or getattr(subject, "only", None)
            check, subject = _for_each(each, check), _subject_of(each)
        return Rule(
            id,
            severity,
            check,
            subject,
            test,
            strict,
            security,
            voids_text,
            yields_to,
            aliases,
            needs,
            starts,
            one_decision,
        )

    return define


def _subject_of(function: Callable[..., object]) -> Any:
    """The first annotation, which `from __future__ import annotations` leaves as text."""
    subject = next(iter(function.__annotations__.values()), None)
    return eval(subject, function.__globals__) if isinstance(subject, str) else subject


def _for_each(each: Callable[[Any, Facts], Iterable[Any]], check: Check) -> Check:
    @wraps(check)
    def check_all(whole: Any, facts: Facts) -> list[Finding]:
        found: list[Finding] = []
        for subject in each(whole, facts):
            found += check(subject, facts)
        return found

    return check_all


def has_script(step: Step) -> bool:
    return step.run is not None
