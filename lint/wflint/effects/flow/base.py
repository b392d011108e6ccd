"""The values of one frame's code in one scenario. `script_flow` works them out, with the modules that take this."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from typing import Self

from wflint.effects.frames import Frame, Invocation
from wflint.expr.origins import Hop
from wflint.expr.values import MAX_TEXT, Value
from wflint.model.text import Stretch
from wflint.scenarios.contexts import Place
from wflint.shell.script import Command
from wflint.shell.words import Part, Word


class Flow(ABC):
    def __init__(self, place: Place, frame: Frame) -> None:
        assert place.site is not None
        self.place = place
        self.site = place.site
        self.frame = frame
        self.code = frame.text
        self.script = frame.script

    def within(self, frame: Frame) -> Self:
        """The flow of another frame of the same step."""
        return self if frame is self.frame else type(self)(self.place, frame)

    def remember(self, key: Hashable, compute: Callable[..., Value], *arguments: object) -> Value:
        return self.place.remember((self.frame, key), compute, *arguments)

    def hop(self, start: int, end: int) -> Hop:
        return Hop(self.code.scalar, start, end)

    def source(self, stretch: Stretch) -> str:
        return self.code.source_of(stretch)

    def word(self, word: Word) -> Value:
        written = Hop(self.code.scalar, word.start, word.end)
        if word.literal is not None and len(word.literal) <= MAX_TEXT:
            return Value((word.literal,), (), None, written)
        return self.parts(word.parts).at(written)

    @abstractmethod
    def parts(self, parts: Iterable[Part]) -> Value: ...

    @abstractmethod
    def part(self, part: Part) -> Value: ...

    @abstractmethod
    def inherited(self, name: str) -> Value:
        """A variable as the frame gets it: from its caller, `env`, the job's container or the runner."""

    @abstractmethod
    def given_to(self, invocation: Invocation, name: str) -> Value | None:
        """A variable as a program gets it. None where nothing in sight sets it."""

    @abstractmethod
    def output(self, command: Command) -> Value:
        """What a command prints."""

    @abstractmethod
    def input(self, command: Command) -> Value | None:
        """What a command is fed by a pipe, a heredoc or `<`."""

    @abstractmethod
    def file(self, word: Word) -> Value:
        """What the file that a word names holds."""
