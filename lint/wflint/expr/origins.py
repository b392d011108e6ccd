"""Where a value came from, and the places it passed on its way."""

from collections.abc import Iterable
from enum import Enum
from operator import itemgetter
from typing import NamedTuple

from wflint.source.file import Span
from wflint.source.nodes import Scalar

_MAX_ORIGINS = 64

# The forms of an origin. The runner still masks a secret in some, and some hold nothing that a shell obeys.
#   "" intact, "line" whole lines of it, "among" a secret intact among other text,
#   "cut", "field", "changed", "decoded", "encoded" (Base64), "filtered"
MASKED_FORMS = ("", "line", "among", "encoded")
INERT_FORMS = ("encoded", "filtered")


class OriginKind(Enum):
    SECRET = "secret"  # secrets.NAME, github.token
    CONTEXT = "context"  # github.*, runner.*, job.*, strategy.*, the event's payload included
    VARIABLE = "variable"  # vars.NAME
    MATRIX = "matrix"
    INPUT = "input"
    OPEN_INPUT = "open input"  # an input set by a person, or by a caller that wflint cannot see
    ENV = "env"
    OUTPUT = "output"  # of a step, a job or a called workflow
    ACTION_OUTPUT = "action output"  # named `owner/repo:output`; the action's code is unknown
    FILE_HASH = "file hash"  # named by its patterns, one a line
    COMMAND = "command"  # what a program printed, named by the program
    AUTHORED = "authored"  # a contributor's text that a program or action fetched, named by a phrase for messages
    CREDENTIAL = "credential"  # made during the run and not masked, named by what made it
    MASKED = "masked"  # hidden from the log by `::add-mask::` or by the action that made it

    __hash__ = object.__hash__  # Enum's own is written in Python, and origins are hashed in every evaluation


class Hop(NamedTuple):
    """A stretch of a scalar's text. Its span is worked out only when a finding needs it."""

    scalar: Scalar
    start: int
    end: int

    @staticmethod
    def whole(scalar: Scalar) -> "Hop":
        return Hop(scalar, 0, len(scalar.text.rstrip("\n")))

    @property
    def span(self) -> Span:
        return self.scalar.span_of(self.start, self.end)

    @property
    def text(self) -> str:
        return self.scalar.text[self.start : self.end]


class Origin(NamedTuple):
    """`name` is the lower-case reference, such as `github.event.issue.title` or `matrix.os`.

    `carried` is false once the text itself is gone and only its influence is left, as after a comparison or hash.
    `form` says how a script changed the text on the way, and is empty if it is intact.
    """

    kind: OriginKind
    name: str
    trail: tuple[Hop, ...] = ()
    carried: bool = True
    form: str = ""


Origins = tuple[Origin, ...]
_new = tuple.__new__  # twice as fast as the constructor
_source = itemgetter(0, 1, 3, 4)  # all but the trail


def merge(groups: Iterable[Origins]) -> Origins:
    """One origin for each source, with the first trail met. Past the budget, way stations give way to sources."""
    filled = [*filter(None, groups)]
    if len(filled) < 2:
        return filled[0] if filled else ()
    distinct: dict[tuple[OriginKind, str, bool, str], Origin] = {}
    for group in filled:
        for origin in group:
            if (source := _source(origin)) not in distinct:
                distinct[source] = origin
    if len(distinct) <= _MAX_ORIGINS:
        return tuple(distinct.values())
    stations = (OriginKind.ENV, OriginKind.OUTPUT, OriginKind.INPUT)
    return tuple(sorted(distinct.values(), key=lambda origin: origin.kind in stations)[:_MAX_ORIGINS])


def influence(origins: Origins) -> Origins:
    return tuple([_new(Origin, (kind, name, trail, False, form)) for kind, name, trail, _, form in origins])


def through(origins: Origins, hop: Hop) -> Origins:
    return tuple(
        [_new(Origin, (kind, name, (*trail, hop), carried, form)) for kind, name, trail, carried, form in origins]
    )
