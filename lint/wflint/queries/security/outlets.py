"""What sources and sinks have in common: the places where a value leaves a step, and a cheap way to skip most."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple, Protocol, Self

from wflint.effects.dry_run import DryRun
from wflint.effects.effect import Effect
from wflint.effects.frames import Invocation
from wflint.effects.steps import StepRun
from wflint.expr.origins import Origin
from wflint.expr.template import Embedded
from wflint.expr.values import Value
from wflint.model.workflow import Step
from wflint.queries.security.interpolation import Paste
from wflint.shell.words import Part
from wflint.source.file import Span

Sink = Literal[
    "log",
    "trace",  # of `set -x`
    "header",  # of a step in the log, which shows a value that the step goes on to mask
    "summary",
    "env",  # `GITHUB_ENV`
    "loader",  # `GITHUB_ENV` or `GITHUB_PATH`, where the text can name a variable or a place to load code from
    "output",  # a step output that a later step reads
    "argument",
    "url",  # the user or password of a URL on a command line
    "build argument",
    "login",  # the credential that a step fails without
    "uploaded file",  # in an artifact or a cache
    "uploaded checkout",  # its git configuration, with the token
    "evaluated code",
    "pasted code",  # by `${{ }}`
]


class Outlet(NamedTuple):
    """A value where it reaches a sink. The fields that rules read are described at `Taint`."""

    sink: Sink
    span: Span
    value: Value
    title: str = ""
    checkout: Step | None = None
    paste: Paste | None = None


class Prefilter:
    """Says where a source cannot be, which spares those words their evaluation in every scenario."""

    def admits(self, step: Step) -> bool:
        return True

    def may_hold(self, effect: Effect, parts: Iterable[Part]) -> bool:
        """For some text in the frame of an effect."""
        return True

    def takers(self, run: StepRun) -> list[Invocation]:
        """The programs of a step, past any launchers, whose commands may be given it in any way."""
        return [each for each in run.resolved.invocations if not each.is_opened]

    def may_paste(self, step: Step, use: Embedded) -> bool:
        return True


class Source(Protocol):
    """A kind of text that must not get everywhere. An instance is one origin of such text."""

    @classmethod
    def prefilter(cls, dry_run: DryRun) -> Prefilter: ...

    @classmethod
    def at(cls, outlet: Outlet, run: StepRun, dry_run: DryRun) -> list[Self]:
        """Those that reach an outlet."""

    @property
    def origin(self) -> Origin: ...

    @property
    def entry_label(self) -> str:
        """The words for the first stop of its trail."""

    @property
    def precedence(self) -> tuple[Hashable, int]:
        """A group and a rank. Of those in one group that reach the same place, only the highest is reported."""
