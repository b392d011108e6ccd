"""Evaluate a house rule's expression for one subject, and keep track of what decided it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wflint.engine.house.properties import KINDS, Property, property_at
from wflint.engine.house.readings import (
    ELSEWHERE,
    MORE,
    UNSET,
    Part,
    Placed,
    Subject,
    Unset,
    answer,
    items_of,
    listed,
)
from wflint.expr.evaluator import Evaluator
from wflint.expr.functions import PURE_FUNCTIONS, EvaluationError
from wflint.expr.logic import all_hold
from wflint.expr.operators import STAR, compare, index
from wflint.expr.origins import Hop
from wflint.expr.syntax import Access, Call, Comparison, Context, Expr, Logical, Not, Star, reference
from wflint.expr.values import NULL, UNKNOWN, Array, Object, Option, Value, members_of, to_text
from wflint.source.nodes import Scalar

QUANTIFIERS = ("all", "any", "count")


class Read(NamedTuple):
    """A property with its value for a subject. With `is_item`, the value is one of its list."""

    name: str
    value: Value
    subject: Subject | None
    is_item: bool = False


class Evaluation(Evaluator):
    """GitHub's evaluator with our properties and functions, and without its conversions of what is not set.

    `deciding` holds the reads that settled the last result, and `doubts` those that were unknown.
    Without a subject, all but the `fixed` properties are unknown.
    """

    __slots__ = ("subject", "fixed", "deciding", "doubts", "_list_name")

    def __init__(self, scalar: Scalar, subject: Subject | None, fixed: Mapping[str, Value] = {}) -> None:
        super().__init__(self, scalar)
        self.subject = subject
        self.fixed = fixed
        self.deciding: list[Read] = []
        self.doubts: list[Read] = []
        self._list_name = "item"

    def result(self, node: Expr) -> Value:
        """What would fail is unknown."""
        try:
            return self.evaluate(node)
        except EvaluationError:
            return UNKNOWN

    def lookup(self, context: str, keys: list[Value]) -> Value:
        return self.subject.place.lookup(context, keys) if self.subject else UNKNOWN

    def status(self, function: str) -> Value:
        return UNKNOWN

    def evaluate(self, node: Expr) -> Value:
        if isinstance(node, Access | Context) and (found := reference(node)):
            return self._reference(found.path, found.keys, node)
        if isinstance(node, Comparison):
            return self._comparison(node)
        if isinstance(node, Logical | Not):
            before = len(self.doubts)
            value = super().evaluate(node)
            if value.truth is not None:
                del self.doubts[before:]
            return value
        if isinstance(node, Call) and node.name in QUANTIFIERS:
            return self._quantified(node)
        if isinstance(node, Call) and node.name in ("contains", "matches"):
            return self._search(node)
        return super().evaluate(node)

    def _reference(self, path: tuple[str, ...], key_nodes: tuple[Expr, ...], node: Expr) -> Value:
        subject, found = self.subject, property_at(path)
        if subject is None:
            return self.fixed.get(".".join(path), UNKNOWN)
        keys = [STAR if isinstance(key, Star) else self.evaluate(key) for key in key_nodes[1:]]
        name = self.scalar.text[node.start : node.end]
        if path[0] == "item":
            read = Read(self._list_name, _member(subject.item, keys), subject, is_item=True)
        elif found:
            read = Read(name, _read(subject, found[0], keys[found[1] - 1 :]), subject)
        else:
            # Where a context is read, there is nothing to change.
            value = self.lookup(path[0], keys)
            self.doubts += [Read(name, value, subject)] if _is_vague(value) else []
            return value
        value = read.value
        self.doubts += [read] if _is_vague(value) else []
        self.deciding = [read]
        return value

    def _comparison(self, node: Comparison) -> Value:
        left = self.evaluate(node.children[0])
        deciding = self.deciding
        right = self.evaluate(node.children[1])
        self.deciding = deciding if reference(node.children[0]) and deciding else self.deciding
        return answer(_compared(node.operator, left, right))

    def _search(self, node: Call) -> Value:
        whole = self.evaluate(node.children[0])
        source = self.deciding[0] if self.deciding and reference(node.children[0]) else None
        before = self.deciding
        part = self.evaluate(node.children[1])
        self.deciding = before if source else self.deciding
        if node.name == "contains" and isinstance(whole.only, Array | Object):
            answers = [(item, None if item is MORE else _compared("==", item, part)) for item in items_of(whole)]
            hits = [item for item, truth in answers if truth]
            if hits and source:
                self.deciding = [source._replace(value=item, is_item=True) for item in hits]
            return answer(bool(hits) or (None if any(truth is None for _, truth in answers) else False))
        if node.name == "contains":
            truth, pattern = PURE_FUNCTIONS["contains"]([whole, part]).truth, f"(?i){re.escape(part.display)}"
        else:
            pattern = part.display
            found = {re.search(pattern, text) is not None for text in whole.texts}
            truth = found.pop() if whole.is_known and len(found) == 1 else None
        if truth and source:
            self.deciding = [source._replace(value=_narrowed(source.value, pattern))]
        return answer(truth)

    def _quantified(self, node: Call) -> Value:
        """`all` is settled by the items that fail its test, and `any` by those that pass."""
        whole, outer = self.evaluate(node.children[0]), self.subject
        if outer is None or whole is ELSEWHERE:
            return UNKNOWN
        source, outer_name = self.deciding, self._list_name
        name = self._list_name = self.scalar.text[node.children[0].start : node.children[0].end]
        answers: list[bool | None] = []
        settling: list[Read] = []
        for item in items_of(whole):
            if item is MORE or len(node.children) == 1:
                answers.append(None if item is MORE else True)
                continue
            inner = self.subject = item.subject if isinstance(item, Part) else outer._replace(item=item)
            self.deciding, before = [], len(self.doubts)
            truth = self.evaluate(node.children[1]).truth
            # A job that only calls a workflow has no runner to fail the test.
            is_moot = truth is None and isinstance(item, Part) and only_elsewhere(self.doubts[before:])
            answers += [] if is_moot and node.name == "all" else [truth]
            if truth is (node.name == "any") and node.name != "count":
                settling += self.deciding or [Read(name, item, inner, is_item=True)]
        self.subject, self._list_name, self.deciding = outer, outer_name, settling or source
        if node.name == "count":
            sure = answers.count(True)
            return UNKNOWN if None in answers else Value.of(float(sure))
        if node.name == "all":
            return answer(all_hold(answers))
        return answer(True if True in answers else None if None in answers else False)


def only_elsewhere(doubts: list[Read]) -> bool:
    return bool(doubts) and any(read.value is ELSEWHERE for read in doubts)


def _is_vague(value: Value) -> bool:
    if len(value.options) > 1 or not value.is_known:
        return True
    return isinstance(value.only, Array) and any(map(_is_vague, value.only.items))


def _read(subject: Subject, found: Property, keys: list[Value]) -> Value:
    kind = found.name.partition(".")[0]
    if subject.job.action and kind not in KINDS[2:]:
        return ELSEWHERE  # the action stands alone, with no job around it
    if (kind == "command" and subject.invocation is None) or (kind == "step" and subject.step_run is None):
        return ELSEWHERE
    if keys and found.member and keys[0] is STAR and found.key_names:
        return listed(_member(found.member(subject, key), keys[1:]) for key in found.key_names())
    if keys and found.member and keys[0].text is not None:
        return _member(found.member(subject, keys[0].text), keys[1:])
    return _member(found.get(subject), keys)


def _member(value: Value, keys: list[Value]) -> Value:
    """As GitHub's `.` and `[ ]`. A job, step or command has its properties as keys."""
    if not keys or value is ELSEWHERE or value is MORE:
        return value
    if isinstance(value, Part):
        subject = value.subject
        kind = "command" if subject.invocation else "step" if subject.step_run else "job"
        found = property_at((kind, *(key.display.lower() for key in keys)))
        return _read(subject, found[0], keys[found[1] - 1 :]) if found else UNKNOWN
    if len(value.options) > 1 or not value.is_known:
        return UNKNOWN
    if keys[0] is STAR:
        inner = [_member(each, keys[1:]) for each in members_of(value.only)]
        flat = (item for each in inner for item in (items_of(each) if STAR in keys[1:] else [each]))
        return listed(each for each in flat if not isinstance(each, Unset))
    member = index(Value(value.options), keys[0])
    if member is NULL:
        return Unset(value.locate) if isinstance(value, Placed) else UNSET
    return _member(member, keys[1:])


def _compared(sign: str, left: Value, right: Value) -> bool | None:
    if isinstance(left, Unset) or isinstance(right, Unset):
        other = right if isinstance(left, Unset) else left
        if other.only not in (None, ""):
            left, right = (each.default or each if isinstance(each, Unset) else each for each in (left, right))
        if isinstance(left, Unset) or isinstance(right, Unset):
            # GitHub would make it 0 and `false`, and so pass `retention-days <= 7` where there is none.
            is_empty = _compared("==", other.as_text(), Value.of(""))
            return False if sign not in ("==", "!=") else is_empty if is_empty is None else is_empty == (sign == "==")
    answers = {compare(sign, *_alike(a, b)) for a in left.options for b in right.options}
    return answers.pop() if len(answers) == 1 else None


def _alike(left: Option, right: Option) -> tuple[Option, Option]:
    """`false` and `'false'` are one value to an action, though not to GitHub's `==`."""
    if isinstance(left, bool) and isinstance(right, str):
        return to_text(left), right
    return (left, to_text(right)) if isinstance(right, bool) and isinstance(left, str) else (left, right)


def _narrowed(value: Value, pattern: str) -> Value:
    """The part of a script that a search found."""
    written = value.written
    if written and "\n" in written.text and (match := re.search(pattern, written.scalar.text)) and match[0]:
        return Value((match[0],), written=Hop(written.scalar, *match.span()))
    return value
