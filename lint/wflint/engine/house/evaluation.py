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
from wflint.expr.syntax import Call, Comparison, Expr, Literal, Logical, Not, Reference, Star, reference
from wflint.expr.values import NULL, UNKNOWN, Array, Object, Option, Value, members_of, to_text
from wflint.source.nodes import Scalar

QUANTIFIERS = ("all", "any", "count")


class Read(NamedTuple):
    """A property with its value for a subject. With `is_item`, the value is one of its list."""

    name: str
    value: Value
    subject: Subject
    is_item: bool = False

    def of_item(self, item: Value) -> "Read":
        subject = item.subject if isinstance(item, Part) else self.subject._replace(item=item)
        return Read(self.name, item, subject, is_item=True)


class Evaluation(Evaluator):
    """GitHub's evaluator with our properties and functions, and without its conversions of what is not set.

    `deciding` holds the reads that settled the last result, one for each finding, and `doubts` those that left it
    unknown. Without a subject, all but the `fixed` properties are unknown.
    """

    __slots__ = ("subject", "fixed", "deciding", "doubts", "_operands", "_list_name")

    def __init__(self, scalar: Scalar, subject: Subject | None, fixed: Mapping[str, Value] = {}) -> None:
        super().__init__(self, scalar)
        self.subject = subject
        self.fixed = fixed
        self.deciding: list[Read] = []
        self.doubts: list[Read] = []
        self._operands: list[list[Read]] = []  # what settled each operand so far of the current node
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
        if isinstance(node, Literal):
            self._operands.append([])
            return Value((node.value,))
        outer, subject, doubted = self._operands, self.subject, len(self.doubts)
        self._operands = []
        try:
            value, self.deciding = self._settled(node)
        finally:
            self._operands, self.subject = outer, subject
        outer.append(self.deciding)
        if len(self.doubts) > doubted and not _is_vague(value):
            del self.doubts[doubted:]
        return value

    def _settled(self, node: Expr) -> tuple[Value, list[Read]]:
        if found := reference(node):
            return self._reference(found)
        if isinstance(node, Call) and node.name in QUANTIFIERS:
            return self._quantified(node)
        if isinstance(node, Call) and node.name in ("contains", "matches"):
            return self._search(node)
        if isinstance(node, Comparison):
            value = answer(_compared(node.operator, *map(self.evaluate, node.children)))
        else:
            value = super().evaluate(node)
        operands = self._operands
        if isinstance(node, Logical):
            # An operand that ends the chain decides alone. Otherwise the last is most likely the point of it.
            operands = operands[-1:] if value.truth is (node.operator == "||") else operands[::-1]
        deciding = next(filter(None, operands), [])
        if (
            isinstance(node, Not)
            and reference(node.children[0])
            and deciding
            and isinstance(deciding[0].value.only, Array)
        ):
            deciding = [deciding[0].of_item(item) for item in items_of(deciding[0].value) if item is not MORE]
        return value, deciding

    def _reference(self, written: Reference) -> tuple[Value, list[Read]]:
        subject, path = self.subject, written.path
        if subject is None:
            return self.fixed.get(written.name, UNKNOWN), []
        keys = [STAR if isinstance(key, Star) else self.evaluate(key) for key in written.keys[1:]]
        name, found = self.scalar.text[written.start : written.end], property_at(path)
        if path[0] == "item":
            read = Read(self._list_name, _member(subject.item, keys), subject, is_item=True)
        else:
            value = _read(subject, found[0], keys[found[1] - 1 :]) if found else self.lookup(path[0], keys)
            read = Read(name, value, subject)
        if _is_vague(read.value):
            self.doubts.append(read)
        # An event or a matrix cell is the scenario, and not what is wrong with it.
        return read.value, [read] if found or path[0] == "item" else []

    def _search(self, node: Call) -> tuple[Value, list[Read]]:
        """What is found decides: an item of a list, or the place in a script."""
        whole, part = map(self.evaluate, node.children)
        reads = self._operands[0] if reference(node.children[0]) else []
        usual = self._operands[0] or self._operands[1]
        if node.name == "contains" and isinstance(whole.only, Array | Object):
            answers = [(item, None if item is MORE else _compared("==", item, part)) for item in items_of(whole)]
            hits = [read.of_item(item) for read in reads for item, truth in answers if truth]
            return answer(_any_holds([truth for _, truth in answers])), hits or usual
        if node.name == "contains":
            truth, pattern = PURE_FUNCTIONS["contains"]([whole, part]).truth, f"(?i){re.escape(part.display)}"
        else:
            pattern = part.display
            found = {re.search(pattern, text) is not None for text in whole.texts}
            truth = found.pop() if whole.is_known and len(found) == 1 else None
        return answer(truth), [hit for read in reads if truth for hit in _in_script(read, pattern)] or usual

    def _quantified(self, node: Call) -> tuple[Value, list[Read]]:
        """`all` is settled by the items that fail its test, and `any` by those that pass."""
        whole, outer_name = self.evaluate(node.children[0]), self._list_name
        if self.subject is None:
            return UNKNOWN, []
        source = Read(self.scalar.text[node.children[0].start : node.children[0].end], whole, self.subject)
        answers: list[bool | None] = []
        settling: list[Read] = []
        for item in items_of(whole):
            if item is MORE or len(node.children) == 1:
                answers.append(None if item is MORE else True)
                continue
            read, doubted = source.of_item(item), len(self.doubts)
            self.subject, self._list_name = read.subject, source.name
            truth = self.evaluate(node.children[1]).truth
            if node.name == "all" and truth is None and is_decided_elsewhere(self.doubts[doubted:]):
                del self.doubts[doubted:]  # such as the runner of a job that only calls a workflow
                continue
            answers.append(truth)
            if node.name != "count" and truth is (node.name == "any"):
                settling += self._operands[-1] or [read]
        self._list_name, deciding = outer_name, settling or self._operands[0]
        if node.name == "count":
            return (UNKNOWN if None in answers else Value.of(float(answers.count(True)))), deciding
        return answer(all_hold(answers) if node.name == "all" else _any_holds(answers)), deciding


def is_decided_elsewhere(doubts: list[Read]) -> bool:
    return any(read.value is ELSEWHERE for read in doubts)


def _any_holds(answers: list[bool | None]) -> bool | None:
    return True if True in answers else None if None in answers else False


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
    if (
        isinstance(value.only, Array)
        and MORE in value.only.items
        and value.only.items.index(MORE) <= (keys[0].number or 0)
    ):
        return UNKNOWN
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


def _in_script(read: Read, pattern: str) -> list[Read]:
    """Each match, if the value is a text of several lines."""
    written = read.value.written
    if written is None or "\n" not in written.text:
        return []
    hops = (Hop(written.scalar, *match.span()) for match in re.finditer(pattern, written.scalar.text) if match[0])
    return [read._replace(value=_matched(hop), is_item=True) for hop in hops]


def _matched(hop: Hop) -> Value:
    return Placed(hop.text, lambda: hop.span)
