"""The patterns of `branches`, `tags`, `paths` and `workflows` under `on`.

They are not shell globs: `*` stops at `/`, `**` does not, and `?` and `+` quantify the character before them.
Matching runs an automaton, so it takes time in proportion to the name whatever the pattern.
"""

from collections.abc import Iterable
from enum import Enum
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from wflint.model.parts import Trigger

_SPECIAL = "*?+[]!\\"


class Fault(NamedTuple):
    """Why a pattern is malformed. The offsets are into its text."""

    start: int
    end: int
    reason: str
    help: str


class _Kind(Enum):
    CHARACTER = "a"
    CLASS = "[]"
    STAR = "*"
    GLOBSTAR = "**"
    FOLDERS = "**/"


class _Token(NamedTuple):
    kind: _Kind
    start: int
    end: int
    ranges: tuple[tuple[str, str], ...] = ()
    quantifier: str = ""

    @property
    def fixed(self) -> str:
        """The one character that it stands for, if there is one."""
        return self.ranges[0][0] if self.kind is _Kind.CHARACTER and not self.quantifier else ""

    def takes(self, character: str) -> bool:
        if self.ranges:
            return any(low <= character <= high for low, high in self.ranges)
        return self.kind is not _Kind.STAR or character != "/"


class Pattern:
    """`prefix` and `suffix` are what every match starts and ends with. A pattern with `faults` is read leniently."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_negated = text.startswith("!")
        self.faults: list[Fault] = []
        self._tokens: list[_Token] = []
        at = int(self.is_negated)
        while at < len(text):
            at = self._read(at)
        if self.is_negated and not self._tokens:
            self.faults.append(Fault(0, 1, "nothing follows the `!`", "name what is to be left out"))
        pieces = "".join(token.fixed or "\0" for token in self._tokens).split("\0")
        self.prefix, self.suffix, self._longest = pieces[0], pieces[-1], max(pieces, key=len)
        self.is_literal = len(pieces) == 1
        self._moves: dict[tuple[int, str], int] = {}

    def characters(self) -> list[tuple[str, int, int]]:
        """Each character that is matched as itself, with its offsets."""
        return [(token.ranges[0][0], token.start, token.end) for token in self._tokens if token.kind is _Kind.CHARACTER]

    def matches(self, name: str) -> bool:
        """Whether the whole of `name` fits. A leading `!` is left to `selects`."""
        if self.is_literal:
            return name == self.prefix
        if not (name.startswith(self.prefix) and name.endswith(self.suffix) and self._longest in name):
            return False
        # Bit 2n says that token n comes next; bit 2n+1 that we are inside the folders of a `**/`.
        states = self._reach(1 << 2 * len(self.prefix))
        for character in name[len(self.prefix) :]:
            move = (states, character)
            if move not in self._moves:
                self._moves[move] = self._step(states, character)
            if not (states := self._moves[move]):
                return False
        return bool(states >> 2 * len(self._tokens))

    def _reach(self, states: int) -> int:
        """Add what can be reached by passing tokens that may match nothing."""
        for index, token in enumerate(self._tokens):
            if states >> 2 * index & 1 and (not token.ranges or token.quantifier == "?"):
                states |= 4 << 2 * index
        return states

    def _step(self, states: int, character: str) -> int:
        following = 0
        for index, token in enumerate(self._tokens):
            if states >> 2 * index & 3 and token.takes(character):
                if token.kind is _Kind.FOLDERS:
                    following |= (6 if character == "/" else 2) << 2 * index
                else:
                    following |= (4 if token.ranges and token.quantifier != "+" else 5) << 2 * index
        return self._reach(following)

    def _read(self, at: int) -> int:
        text, tokens = self.text, self._tokens
        character = text[at]
        if character in "?+":
            if tokens and tokens[-1].ranges and not tokens[-1].quantifier:
                tokens[-1] = tokens[-1]._replace(quantifier=character)
            else:
                reason = f"`{character}` repeats the character before it, and there is none to repeat"
                self.faults.append(Fault(at, at + 1, reason, f"remove it, or write `\\{character}` to match it"))
            return at + 1
        if character == "[":
            return self._read_class(at)
        if character == "*":
            starts_folder = not tokens or tokens[-1].fixed == "/" or tokens[-1].kind is _Kind.FOLDERS
            kind = _Kind.GLOBSTAR if text.startswith("**", at) else _Kind.STAR
            kind = _Kind.FOLDERS if starts_folder and text.startswith("**/", at) else kind
            tokens.append(_Token(kind, at, at + len(kind.value)))
        else:
            end = at + (2 if character == "\\" and at + 1 < len(text) and text[at + 1] in _SPECIAL else 1)
            tokens.append(_Token(_Kind.CHARACTER, at, end, ((text[end - 1], text[end - 1]),)))
        return tokens[-1].end

    def _read_class(self, at: int) -> int:
        end = self.text.find("]", at) + 1
        if not end:
            self.faults.append(Fault(at, at + 1, "this `[` is never closed", "close it, or write `\\[` to match it"))
            return len(self.text)
        body, ranges, index = self.text[at + 1 : end - 1], [], 0
        while index < len(body):
            size = 3 if body[index + 1 : index + 2] == "-" else 1
            piece = body[index : index + size]
            if len(piece) < size:
                self.faults.append(Fault(at, end, f"the range `{piece}` has no end", "write a range such as `0-9`"))
            elif piece[0] > piece[-1]:
                self.faults.append(Fault(at, end, f"the range `{piece}` runs backwards", f"write `{piece[::-1]}`"))
            else:
                ranges.append((piece[0], piece[-1]))
            index += size
        if not body:
            self.faults.append(Fault(at, end, "`[]` holds no character", "fill it in, or write `\\[\\]` to match it"))
        if ranges:
            self._tokens.append(_Token(_Kind.CLASS, at, end, tuple(ranges)))
        return end


@cache
def parse_pattern(text: str) -> Pattern:
    return Pattern(text)


def selects(patterns: Iterable[str], name: str) -> bool:
    """Whether a list of patterns takes `name`: the last one that matches decides."""
    for pattern in map(parse_pattern, reversed(list(patterns))):
        if pattern.matches(name):
            return not pattern.is_negated
    return False


def passes(trigger: "Trigger", kind: str, name: str) -> bool:
    """Whether `name` gets through a trigger's `branches`, `tags` or `paths` and their `-ignore` form."""
    wanted, ignored = ([text.text for text in trigger.filter(key)] for key in (kind, f"{kind}-ignore"))
    if wanted or ignored:
        return selects(wanted, name) if wanted else not selects(ignored, name)
    # A push that filters only branches never runs for a tag, and the other way round.
    other = {"branches": "tags", "tags": "branches"}.get(kind)
    return other is None or not (trigger.filter(other) or trigger.filter(f"{other}-ignore"))
