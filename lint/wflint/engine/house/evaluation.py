"""A house rule's expression, made ready to be evaluated thousands of times, and to say what decided it.

The syntax, the values, the operators and the functions are those of `wflint.expr`.
"""

import re
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from wflint.engine.house.operations import compared, is_vague, member_of, read_property
from wflint.engine.house.properties import property_at
from wflint.engine.house.readings import ELSEWHERE, MORE, Choice, Part, Placed, Subject, answer, items_of, place_of
from wflint.expr.functions import PURE_FUNCTIONS, EvaluationError
from wflint.expr.logic import all_hold
from wflint.expr.operators import STAR
from wflint.expr.origins import Hop
from wflint.expr.syntax import Access, Call, Comparison, Expr, Literal, Logical, Not, Reference, Star, reference
from wflint.expr.values import UNKNOWN, Array, Object, Value

QUANTIFIERS = ("all", "any", "count")
Known = Subject | dict[str, Value]  # a subject, or only some properties that it shares with others


class Read(NamedTuple):
    """A property with its value for a subject. With `is_item`, the value is one of its list."""

    name: str
    value: Value
    subject: Subject
    is_item: bool = False

    def of_item(self, item: Value) -> "Read":
        return Read(self.name, item, _with_item(self.subject, item), is_item=True)


def _with_item(subject: Subject, item: Value) -> Subject:
    return item.subject if isinstance(item, Part) else Subject(*subject[:4], item, subject.choice)


class Term:
    """A node of the expression."""

    def __init__(self, *operands: "Term") -> None:
        self.operands = operands

    def value(self, known: Known) -> Value:
        """A subclass gives this, or `truth`."""
        return answer(self.truth(known))

    def truth(self, known: Known) -> bool | None:
        """None is unknown."""
        return self.value(known).truth

    def causes(self, subject: Subject) -> list[Read]:
        """The reads that settle its value, one for each finding."""
        return next(filter(None, (each.causes(subject) for each in self.operands)), [])

    def doubts(self, subject: Subject) -> list[Read]:
        """The reads that leave it unknown."""
        return (
            [read for each in self.operands for read in each.doubts(subject)] if is_vague(self.value(subject)) else []
        )


def is_decided_elsewhere(doubts: list[Read]) -> bool:
    return any(read.value is ELSEWHERE for read in doubts)


def prepare(node: Expr, text: str, list_name: str = "item") -> Term:
    """For a tree that has been vetted. `list_name` is what a finding calls the list that `item` is from."""
    if isinstance(node, Literal | Star):
        return _Constant(STAR if isinstance(node, Star) else Value.of(node.value))
    if found := reference(node):
        name = list_name if found.path[0] == "item" else text[node.start : node.end]
        return _Reference(found, name, *(prepare(key, text, list_name) for key in found.keys[1:]))
    if isinstance(node, Call) and node.name in QUANTIFIERS:
        whole, *test = node.children
        name = text[whole.start : whole.end]
        return _Quantifier(node.name, name, prepare(whole, text, list_name), *(prepare(t, text, name) for t in test))
    if isinstance(node, Access):
        root, keys = node.chain()
        return _Member(*(prepare(each, text, list_name) for each in (root, *keys)))
    operands = [prepare(child, text, list_name) for child in node.children]
    if isinstance(node, Not):
        return _Not(*operands)
    if isinstance(node, Logical | Comparison):
        return (_Chain if isinstance(node, Logical) else _Comparison)(node.operator, *operands)
    assert isinstance(node, Call)
    call = {"case": _Case, "contains": _Search, "matches": _Search}.get(node.name, _Call)(node.name, *operands)
    return _Constant(call.value({})) if all(isinstance(each, _Constant) for each in operands) else call


class _Constant(Term):
    def __init__(self, constant: Value) -> None:
        super().__init__()
        self.constant = constant

    def value(self, known: Known) -> Value:
        return self.constant


class _Reference(Term):
    def __init__(self, written: Reference, name: str, *keys: Term) -> None:
        found = property_at(written.path)
        super().__init__(*keys[found[1] - 1 :] if found else keys)
        self.property = found[0] if found else None
        self.context, self.path, self.name = written.path[0], written.name, name
        self._last: tuple[Subject | None, Value] = None, UNKNOWN  # as a finding asks again for its cause

    def having(self, item: Value) -> "_Reference":
        """One for a list with only the items that may equal this one, where that is cheaper to read."""
        if not (self.property and (having := self.property.having)) or self.operands:
            return self
        narrow, text = copy(self), item.display.lower()
        narrow.property = self.property._replace(get=lambda subject: having(subject, text))
        return narrow

    def value(self, known: Known) -> Value:
        if isinstance(known, dict):
            return known.get(self.path, UNKNOWN)
        subject, value = self._last
        if subject is not known:
            keys = [key.value(known) for key in self.operands] if self.operands else []
            if self.property:
                value = read_property(known, self.property, keys)
            else:
                value = (
                    member_of(known.item, keys) if self.context == "item" else known.place.lookup(self.context, keys)
                )
            if isinstance(choice := known.choice, Choice) and (value.options, value.written) == choice[:2]:
                value = choice.chosen
            self._last = known, value
        return value

    def _read(self, subject: Subject) -> Read:
        return Read(self.name, self.value(subject), subject, is_item=self.context == "item")

    def causes(self, subject: Subject) -> list[Read]:
        # An event or a matrix cell is the scenario, and not what is wrong with it.
        return [self._read(subject)] if self.property or self.context == "item" else []

    def doubts(self, subject: Subject) -> list[Read]:
        return [read] if is_vague((read := self._read(subject)).value) else []


class _Member(Term):
    def value(self, known: Known) -> Value:
        whole, *keys = (each.value(known) for each in self.operands)
        return member_of(whole, keys)


class _Not(Term):
    def truth(self, known: Known) -> bool | None:
        truth = self.operands[0].truth(known)
        return None if truth is None else not truth

    def causes(self, subject: Subject) -> list[Read]:
        """Each item is at fault in a list that should be empty, if the items have places of their own."""
        reads = super().causes(subject)
        if reads and isinstance(self.operands[0], _Reference) and isinstance(reads[0].value.only, Array):
            items = [item for item in items_of(reads[0].value) if item is not MORE]
            if any(map(place_of, items)) or not place_of(reads[0].value):
                return list(map(reads[0].of_item, items))
        return reads


class _Operation(Term):
    def __init__(self, name: str, *operands: Term) -> None:
        super().__init__(*operands)
        self.name = name


class _Chain(_Operation):
    def value(self, known: Known) -> Value:
        for each in self.operands[:-1]:
            if (truth := each.truth(known)) is not (self.name == "&&"):
                return answer(self.truth(known)) if truth is None else each.value(known)
        return self.operands[-1].value(known)

    def truth(self, known: Known) -> bool | None:
        stops_on, is_open = self.name == "||", False
        for each in self.operands:
            if (truth := each.truth(known)) is stops_on:
                return stops_on
            is_open |= truth is None
        return None if is_open else not stops_on

    def causes(self, subject: Subject) -> list[Read]:
        """An operand that ends the chain decides alone. Otherwise the last is most likely the point of it."""
        for each in self.operands:
            if each.truth(subject) is (self.name == "||"):
                return each.causes(subject)
        return next(filter(None, (each.causes(subject) for each in reversed(self.operands))), [])

    def doubts(self, subject: Subject) -> list[Read]:
        if self.truth(subject) is not None:
            return []
        return [read for each in self.operands if each.truth(subject) is None for read in each.doubts(subject)]


class _Comparison(_Operation):
    def truth(self, known: Known) -> bool | None:
        left, right = self.operands
        return compared(self.name, left.value(known), right.value(known))


class _Call(_Operation):
    def value(self, known: Known) -> Value:
        try:
            return PURE_FUNCTIONS[self.name]([each.value(known) for each in self.operands])
        except EvaluationError:
            return UNKNOWN


class _Case(_Operation):
    def _chosen(self, known: Known) -> Term | None:
        for test, result in zip(self.operands[::2], self.operands[1::2], strict=False):
            if (truth := test.truth(known)) is not False:
                return result if truth else None
        return self.operands[-1]

    def value(self, known: Known) -> Value:
        return chosen.value(known) if (chosen := self._chosen(known)) else UNKNOWN

    def causes(self, subject: Subject) -> list[Read]:
        return chosen.causes(subject) if (chosen := self._chosen(subject)) else []


class _Search(_Operation):
    """`contains` or `matches`. What it finds is the cause: an item of a list, or a place in a script."""

    def __init__(self, name: str, whole: Term, part: Term) -> None:
        super().__init__(name, whole, part)
        self._searched = whole
        if name == "contains" and isinstance(whole, _Reference) and isinstance(part, _Constant):
            self._searched = whole.having(part.constant)

    def truth(self, known: Known) -> bool | None:
        whole, part = self._searched.value(known), self.operands[1].value(known)
        if self.name == "matches":
            found = {re.search(part.display, text) is not None for text in whole.texts}
            return found.pop() if whole.is_known and len(found) == 1 else None
        if isinstance(whole.only, Array | Object):
            return _any_holds([compared("==", item, part) for item in items_of(whole)])
        return PURE_FUNCTIONS["contains"]([whole, part]).truth

    def causes(self, subject: Subject) -> list[Read]:
        reads = super().causes(subject)
        if not (reads and isinstance(self.operands[0], _Reference) and self.truth(subject)):
            return reads
        read, part = reads[0], self.operands[1].value(subject)
        if isinstance(read.value.only, Array | Object):
            return [read.of_item(item) for item in items_of(read.value) if compared("==", item, part)] or reads
        pattern = part.display if self.name == "matches" else f"(?i){re.escape(part.display)}"
        return [read.of_item(_matched(hop)) for hop in _in_script(read.value, pattern)] or reads


def _in_script(value: Value, pattern: str) -> list[Hop]:
    """Each match, if the value is written as several lines."""
    if value.written is None or "\n" not in value.written.text:
        return []
    scalar = value.written.scalar
    return [Hop(scalar, *match.span()) for match in re.finditer(pattern, scalar.text) if match[0]]


def _matched(hop: Hop) -> Value:
    return Placed(hop.text, lambda: hop.span)


def _any_holds(answers: list[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False


class _Quantifier(_Operation):
    """`all` is settled by the items that fail its test, and `any` by those that pass."""

    def __init__(self, name: str, list_name: str, *operands: Term) -> None:
        super().__init__(name, *operands)
        self.list_name = list_name

    def _tested(self, subject: Subject) -> Iterator[tuple[Value, bool | None]]:
        whole, test = self.operands[0], self.operands[-1]
        for item in items_of(whole.value(subject)):
            if item is MORE or test is whole:
                yield item, None if item is MORE else True
                continue
            inner = _with_item(subject, item)
            truth = test.truth(inner)
            # A job that only calls a workflow has no runner that could fail the test.
            if truth is not None or self.name != "all" or not is_decided_elsewhere(test.doubts(inner)):
                yield item, truth

    def value(self, known: Known) -> Value:
        if isinstance(known, dict):
            return UNKNOWN
        answers = [truth for _, truth in self._tested(known)]
        if self.name == "count":
            return UNKNOWN if None in answers else Value.of(float(answers.count(True)))
        return answer(all_hold(answers) if self.name == "all" else _any_holds(answers))

    def causes(self, subject: Subject) -> list[Read]:
        found: list[Read] = []
        for item, truth in self._tested(subject) if self.name != "count" else ():
            if truth is (self.name == "any"):
                inner = _with_item(subject, item)
                found += self.operands[1].causes(inner) or [Read(self.list_name, item, inner, is_item=True)]
        return found or self.operands[0].causes(subject)

    def doubts(self, subject: Subject) -> list[Read]:
        if not is_vague(self.value(subject)):
            return []
        items = [item for item, truth in self._tested(subject) if truth is None and item is not MORE]
        inner = [read for item in items for read in self.operands[1].doubts(_with_item(subject, item))]
        return inner or self.operands[0].doubts(subject)
