"""What a house rule judges, and the values that its properties give."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from wflint.api import Facts, Job, JobRun, Span, StepRun, Text, Value, Workflow
from wflint.effects.frames import Invocation
from wflint.expr.origins import Hop
from wflint.expr.values import FALSE, TRUE, UNKNOWN, Array, Holes, Object, Option, Unknown
from wflint.scenarios.contexts import Place
from wflint.scenarios.runners import Runner

Locate = Callable[[], Span | None]

MORE = Value.of(Unknown())  # in a list: any number of further items, perhaps none
ELSEWHERE = Value.of(Unknown())  # decided by a caller or a callee, and judged there: proof is not asked of it


class Choice(NamedTuple):
    """The value that is `written` there, and has these `options`, is taken to be `chosen`."""

    options: tuple[Option, ...]
    written: Hop | None
    chosen: Value


class Subject(NamedTuple):
    """A workflow, job, step or command in one scenario. `item` is the entry of a list that is being tested.

    `choice` settles one thing that the scenario leaves open.
    """

    facts: Facts
    run: JobRun
    step_run: StepRun | None = None
    invocation: Invocation | None = None
    item: Value = ELSEWHERE
    choice: Choice | Runner | None = None

    @property
    def runner(self) -> Runner:
        return self.choice if isinstance(self.choice, Runner) else self.run.runner

    @property
    def job(self) -> Job:
        return self.run.job

    @property
    def workflow(self) -> Workflow:
        return self.run.job.workflow

    @property
    def step(self) -> StepRun:
        assert self.step_run is not None
        return self.step_run

    @property
    def command(self) -> Invocation:
        assert self.invocation is not None
        return self.invocation

    @property
    def place(self) -> Place:
        return self.step_run.place if self.step_run else Place(self.run)

    @property
    def span(self) -> Span:
        if self.invocation:
            return self.invocation.span
        if self.step_run:
            return self.step_run.step.span
        workflow = self.workflow
        if self.job is not workflow.blank_job:
            return self.job.span
        return workflow.on.span if workflow.on else workflow.file.line_span(1)


class Placed(Value):
    """A value that the dry run worked out, with the text that decides it."""

    __slots__ = ("locate",)

    def __init__(self, option: Option, locate: Locate | None = None) -> None:
        self.options, self.origins, self.symbol, self.written, self.locate = (option,), (), None, None, locate


class Unset(Placed):
    """A key that is not written, or a list with nothing in it. `default` is the number that GitHub then uses."""

    __slots__ = ("default",)

    def __init__(self, locate: Locate | None = None, default: Value | None = None) -> None:
        super().__init__(None, locate)
        self.default = default


class Part(Placed):
    """A job, step or command in a list. It prints as its title."""

    __slots__ = ("subject",)

    def __init__(self, subject: Subject, title: str) -> None:
        super().__init__(title, lambda: subject.span)
        self.subject = subject


UNSET = Unset()


def known(option: Option, locate: Locate | None = None) -> Value:
    """Where None stands for unknown."""
    return Placed(Unknown() if option is None else option, locate)


def placed(option: Option, span: Span) -> Value:
    return Placed(option, lambda: span)


def answer(truth: bool | None) -> Value:
    return UNKNOWN if truth is None else TRUE if truth else FALSE


def as_written(text: Text | None) -> Value:
    """With its `${{ }}` as they stand."""
    return Value((text.text,), written=Hop.whole(text.scalar)) if text else UNSET


def as_setting(value: Value | None) -> Value:
    """An input or a variable is text, but `false` must not count as true for being so."""
    if value is None:
        return UNSET
    value = value.as_text()
    options = tuple(option == "true" if option in ("true", "false") else option for option in value.options)
    return Value(options, value.origins, value.symbol, value.written)


def listed(items: Iterable[Value], locate: Locate | None = None) -> Value:
    found = list(items)
    if found.count(MORE) == len(found):
        return UNKNOWN if found else Unset(locate)
    return Placed(Array(found), locate)


def mapped(members: dict[str, Value], locate: Locate | None = None) -> Value:
    return Placed(Object(members), locate) if members else Unset(locate)


def items_of(value: Value) -> list[Value]:
    """A list's items or a mapping's keys. Text counts as a list of one."""
    only = value.only
    if isinstance(only, Array):
        return only.items
    if only is None or isinstance(only, str):
        return [] if only is None else [value]
    if isinstance(only, Object):
        whole = value.locate if isinstance(value, Placed) else None
        places = (getattr(member, "locate", None) or whole for member in only.members.values())
        return [*map(Placed, only.names.values(), places)]
    if any(
        isinstance(each, Array | Object) or (isinstance(each, Unknown) and each.kind != "string")
        for each in value.options
    ):
        return [MORE]
    return [value]


def place_of(value: Value) -> Span | None:
    """Where to change it, however far back that is: in a matrix, a default or a caller."""
    if isinstance(value, Placed):
        return value.locate() if value.locate else None
    written, only = value.written, value.only
    if written and not value.origins and written.text == value.text:
        return written.span
    if isinstance(only, Holes) and only.prefix.strip() and not (written and only.prefix in written.text):
        text: str | None = only.prefix
    else:
        text = value.text
    return (value.place_of(text.strip()) if text else None) or (written.span if written else None)


def shown(value: Value) -> str:
    """For a message, on one line. `?` stands for what is unknown, as the text of a secret always is."""
    if isinstance(value, Unset) and value.default:
        value = value.default
    if isinstance(value.only, Array | Object):
        return ", ".join(dict.fromkeys(shown(item) for item in items_of(value) if item is not MORE))
    return " ".join(value.display.split())
