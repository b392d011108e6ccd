"""How programs are used: wrongly, before what they need is there, or so that something stays on the machine."""

from typing import Self, TypeVar

from wflint.effects.effect import Effect, Fact, operands
from wflint.effects.kinds.guards import Fallible
from wflint.effects.steps import StepRun

_E = TypeVar("_E", bound=Effect)


def _applying(kind: type[_E], run: StepRun, fact: str, values: tuple[str, ...]) -> list[_E]:
    listed = run.resolved.effects.get(kind.__name__, ())
    effects = (kind(run, *each) for each in listed)
    return [each for each in effects if getattr(each, fact) in values and each.applies] if listed else []


class Misuse(Fallible):
    """A command does not do what it was written for, if its conditions hold.

    Its `kind` is 'refused', 'misread', 'prompt' (it wants a terminal or an answer) or 'endless'.
    """

    kind = Fact("refused")
    outcome = Fact("")  # follows the command's name in a message
    help = Fact("")
    at = Fact("")  # the flags to point at, apart by `|`, or `SELECTOR~REGEX` for an operand or input
    without = Fact("")  # a selector that must find nothing
    unless_set = Fact[list[str]]([])  # variables that settle the matter
    is_by_position = Fact(False)  # a computed word before the argument may change how that is read
    unless_fed = Fact(False)  # it is content with input from a pipe or a file
    on_system = Fact("")  # it holds only there, spelt as `runner.os` is, and only where no launcher starts it
    only_in_images = Fact(False)  # GitHub's images have a setting against it, and other machines may
    services = operands()  # Compose files, one of which must describe a server

    @classmethod
    def of_kind(cls, run: StepRun, *kinds: str) -> list[Self]:
        """Those whose conditions surely hold. Those of other kinds are not evaluated."""
        return _applying(cls, run, "kind", kinds)


class Need(Fallible):
    """A command fails, or gives a wrong answer, unless something was prepared.

    `what` is 'repository', 'revisions' (those in `refs`), 'tags', 'history', 'identity', 'package lists',
    'own python' (one that the system does not manage) or 'virtual environment'.
    """

    what = Fact("")
    refs = operands()
    joins = Fact(False)  # it needs the common ancestor of `refs`, or of the only one and HEAD
    is_probe = Fact(False)  # it is often run to see whether the thing is there
    is_silent = Fact(False)  # without the thing it succeeds, with a wrong answer
    unless_set = Fact[list[str]]([])  # variables that supply it

    @classmethod
    def of(cls, run: StepRun, *things: str) -> list[Self]:
        """Those whose conditions surely hold. Those of other things are not evaluated."""
        return _applying(cls, run, "what", things)


class Provide(Effect):
    """Something is prepared that a `Need` names, or something is removed that a `LeaveBehind` names."""

    what = Fact[list[str]]([])


class LeaveBehind(Effect):
    """Something is stored outside the workspace, where it stays until a `Provide` of `until` removes it."""

    what = Fact("")  # 'login' or 'setting'
    until = Fact("")
    help = Fact("")
    unless_set = Fact[list[str]]([])  # variables that move the store
