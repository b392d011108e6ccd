"""The rule that reports an attempt to set an enforced rule aside. A config has it only where something is enforced."""

import inspect
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wflint.api import Facts, Finding, Label, Severity, Span, rule
from wflint.engine.ruleset import OVERRIDDEN
from wflint.wording import listing


class Override(NamedTuple):
    """Text that would hide enforced findings. `attempt` begins a sentence, such as "`ignore` cannot leave out"."""

    span: Span
    attempt: str
    help: str


class Refusal(NamedTuple):
    """An override, with the rules that it would have touched and the name of the config that enforces them."""

    override: Override
    ids: Iterable[str]
    enforcer: str
    severity: Severity
    related: list[Label]


def refusal_text(attempt: str, ids: Iterable[str], enforcer: str) -> str:
    return f"{attempt} {listing(sorted(ids), limit=3)}, which {enforcer} enforces"


@rule(OVERRIDDEN, Severity.ERROR)
def overridden(refusal: Refusal, facts: Facts) -> Iterator[Finding]:
    """A config, a comment or a baseline tries to set aside a rule that is enforced.

    The attempt has no effect: the rule runs as the config that lists it under `enforce` has it. One that names the
    rule is an error. A wider setting, such as `exclude` or `trusted-actions`, is reported only while it would hide a
    finding, and at that finding's severity. An exception belongs in the enforcing config.
    """
    span, attempt, help = refusal.override
    message = refusal_text(attempt, refusal.ids, refusal.enforcer)
    yield Finding(message, span, help, refusal.related, refusal.severity)


overridden.check.__doc__ = inspect.getdoc(overridden.check)  # a manual page has no indentation
