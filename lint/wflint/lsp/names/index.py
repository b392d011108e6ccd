"""Every place where one word is a name, and which of those places mean the same thing."""

import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from wflint.api import Action, Facts, Text, Workflow
from wflint.source.file import Label, Span

JOB, STEP, INPUT, OUTPUT, SECRET = "job", "step", "input", "output", "secret"
MATRIX_KEY, VARIABLE, SETTING, ARTIFACT = "matrix key", "variable", "configuration variable", "artifact"


class Name(NamedTuple):
    """`scope` is what holds names of this kind, such as the job for a step's id."""

    kind: str
    scope: Hashable
    key: str


class Mention(NamedTuple):
    span: Span
    is_definition: bool


class Symbol(NamedTuple):
    """One thing, found at `span`. It has several `names` where they are tied, as by an alias or a shared script.

    `definitions` are those that hold at `span`. Each of `obstacles` says why a rename would change the meaning.
    """

    kind: str
    word: str
    span: Span
    names: list[Name]
    mentions: list[Mention]
    definitions: list[Span]
    obstacles: list[Label]


class Index:
    """Of one `word`, which keeps it quick: `files` are only those that hold it, with their callers and callees."""

    def __init__(self, facts: Facts, start: Workflow | Action, word: str) -> None:
        self.facts = facts
        self.word = word
        self.key = word.lower()
        self.mentions: dict[Name, list[Mention]] = {}
        self._names: dict[Span, list[Name]] = {}
        self._ties: dict[Name, list[Name]] = {}
        self._obstacles: dict[Name, list[Label]] = {}
        self._pattern = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])", re.IGNORECASE)
        repository, calls = facts.repository, facts.calls
        paths = [*repository.workflow_paths, *repository.action_paths]
        holding = [start, *(repository.definition(path) for path in paths if self.is_in(repository.source(path).text))]
        around = dict.fromkeys([*holding, *calls.using(holding), *calls.used_by(holding)])
        self.files = [each for each in around if each.file not in calls.foreign]

    def name(self, kind: str, scope: Hashable) -> Name:
        """Only the names of variables mind their case."""
        return Name(kind, scope, self.word if kind == VARIABLE else self.key)

    def is_in(self, text: str) -> bool:
        return self.key in text.lower()

    def in_plain_text(self, text: Text) -> Iterator[Span]:
        """Where the word stands outside any expression, in any letter case."""
        for match in self._pattern.finditer(text.text):
            if not any(each.start <= match.start() < each.end for each in text.expressions):
                yield text.scalar.span_of(*match.span())

    def add(self, name: Name, span: Span, is_definition: bool = False) -> None:
        self.mentions.setdefault(name, []).append(Mention(span, is_definition))
        sharing = self._names.setdefault(span, [])
        if sharing:
            self.tie(sharing[0], name)
        sharing.append(name)

    def tie(self, one: Name, other: Name) -> None:
        """Neither can be renamed without the other."""
        self._ties.setdefault(one, []).append(other)
        self._ties.setdefault(other, []).append(one)

    def block(self, name: Name, span: Span, reason: str) -> None:
        """`reason` says what the text at `span` does, as in "computes the name that it reads"."""
        self._obstacles.setdefault(name, []).append(span.label(reason))

    def symbol_at(self, place: Span) -> Symbol | None:
        span = min((each for each in self._names if each.contains(place)), key=lambda s: s.end - s.start, default=None)
        if span is None:
            return None
        own = self._names[span]
        names, seen = list(dict.fromkeys(own)), set(own)
        for name in names:
            fresh = [each for each in dict.fromkeys(self._ties.get(name, ())) if each not in seen]
            seen.update(fresh)
            names += fresh
        defining = self._definitions(names)
        spans = dict.fromkeys(each.span for name in names for each in self.mentions.get(name, ()))
        mentions = [Mention(each, each in defining) for each in sorted(spans, key=lambda s: (s.file.path, s.start))]
        obstacles = [each for name in names for each in self._obstacles.get(name, ())]
        return Symbol(
            own[0].kind, self.word, span, names, mentions, list(self._definitions(own) or defining), obstacles
        )

    def _definitions(self, names: list[Name]) -> dict[Span, None]:
        return {each.span: None for name in names for each in self.mentions.get(name, ()) if each.is_definition}
