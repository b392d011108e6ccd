"""How long a job or a step may run."""

import math
from typing import NamedTuple, Self

from wflint.catalog.runners import runners
from wflint.effects.steps import StepRun
from wflint.expr.origins import OriginKind
from wflint.expr.syntax import Comparison, Expr, Literal, Logical
from wflint.expr.values import Value, to_text
from wflint.model.text import Text
from wflint.scenarios.runners import Runner
from wflint.scenarios.runs import JobRun
from wflint.source.file import Label, Span

_SET_ELSEWHERE = (OriginKind.VARIABLE, OriginKind.SECRET, OriginKind.ACTION_OUTPUT, OriginKind.COMMAND)


class Timeout(NamedTuple):
    """`text` is the `timeout-minutes` as written, if there is one, and `value` what it comes to.

    `asked` is that number or else GitHub's default, and `ceiling` what the platform allows. None is unknown.
    """

    text: Text | None
    value: Value | None
    asked: float | None
    ceiling: int

    @classmethod
    def of_job(cls, run: JobRun) -> Self:
        """The limit of a job with steps. A job that calls a workflow has none of its own."""
        text, ceiling = run.job.timeout, runner_ceiling(run.runner)
        if text is None:
            return cls(None, None, None if run.job.action else runners()["minutes"]["default"], ceiling)
        value = run.value(text)
        return cls(text, value, _positive(value), ceiling)

    @classmethod
    def of_step(cls, run: StepRun) -> Self | None:
        """The step's own limit or, in a composite action, that of the job's step which uses it."""
        while (caller := run.caller) is not None:
            run = caller
        if run.step.timeout is None or run.step.job.action:
            return None
        value = run.value(run.step.timeout)
        return cls(run.step.timeout, value, _positive(value), runners()["minutes"]["step"])

    @staticmethod
    def is_up_to_caller(run: JobRun, *values: Value | None) -> bool:
        """Whether a caller out of sight chooses what is unknown of these. It is judged where it is linted."""
        unknown = [value for value in values if value and not value.is_known]
        return (
            bool(unknown)
            and run.owner.top.event.name is None
            and all(each.from_kind(OriginKind.OPEN_INPUT) and not each.from_kind(*_SET_ELSEWHERE) for each in unknown)
        )

    @property
    def minutes(self) -> float | None:
        """When GitHub really stops it."""
        return None if self.asked is None else min(self.asked, self.ceiling)

    @property
    def choices(self) -> list[float]:
        """Each number that it is known to take, such as an input's default. There may be others."""
        numbers = (_positive(Value.of(option)) for option in self.value.options) if self.value else ()
        return [number for number in numbers if number is not None]

    @property
    def bound(self) -> float:
        """The most that it can be shown to come to: its known values, a clamp in its text, or the ceiling."""
        if self.text is None or self.value is None:
            return self.minutes or self.ceiling
        most = max(self.choices, default=0) if self.value.is_known else _clamp(self.text)
        return min(most, self.ceiling)

    def place_of(self, minutes: float) -> Span:
        """Where that number was written: here, in a matrix, in a default or in a caller."""
        assert self.text is not None
        return (self.value and self.value.place_of(to_text(minutes))) or self.text.span

    def use_of(self, minutes: float) -> list[Label]:
        """The `timeout-minutes` itself, as evidence, where the number was written elsewhere."""
        assert self.text is not None
        return [] if self.text.span.overlaps(self.place_of(minutes)) else [self.text.span.label("used here")]


def runner_ceiling(runner: Runner) -> int:
    """The longest that any machine which the job may get would run it."""
    return max(
        (each.image and each.image.max_minutes) or runners()["minutes"]["hosted" if each.is_hosted else "self-hosted"]
        for each in runner.possible
    )


def _clamp(text: Text) -> float:
    """The limit that `x <= 90 && x || 90` or `x > 90 && 90 || x` sets. Infinite for any other text."""

    def parts(node: Expr | None, operator: str) -> tuple[Expr, ...]:
        return node.children if isinstance(node, Logical) and node.operator == operator else ()

    def number(node: Expr) -> float:
        return node.value if isinstance(node, Literal) and isinstance(node.value, float) else math.inf

    match parts(text.tree, "||"):
        case (first, otherwise):
            match parts(first, "&&"):
                case (Comparison(operator="<" | "<=" | ">" | ">=" as operator, children=(tested, limit)), then):
                    kept, fallback = (then, otherwise) if operator[0] == "<" else (otherwise, then)
                    if text.source_of(kept) == text.source_of(tested) and number(fallback) > 0:
                        return max(number(limit), number(fallback))
    return math.inf


def _positive(value: Value) -> float | None:
    number = value.number
    return number if number is not None and 0 < number < math.inf else None


def in_words(minutes: float) -> str:
    """A number of minutes for a message, such as `45 minutes` or `6 hours`."""
    count, unit = (minutes / 60, "hour") if minutes >= 120 and minutes % 60 == 0 else (minutes, "minute")
    return f"{round(count, 1):,g} {unit}{'' if count == 1 else 's'}"
