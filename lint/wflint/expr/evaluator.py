"""Evaluate an expression as far as what is known allows."""

from typing import Protocol

from wflint.expr.functions import PURE_FUNCTIONS, EvaluationError, accepts, formatted_bytes, verdict
from wflint.expr.operators import STAR, compare, index
from wflint.expr.origins import Hop, Origin, OriginKind, Origins, influence, merge
from wflint.expr.syntax import Access, Call, Comparison, Context, Expr, Literal, Logical, Not, Star
from wflint.expr.values import Option, Unknown, Value, distinct_options, symbol_of, truthy
from wflint.source.nodes import Scalar

# GitHub's evaluator has 1 MB by default, but a workflow lends it its own allowance.
WORKFLOW_MAX_BYTES = 10 * 1024 * 1024


class Scope(Protocol):
    def lookup(self, context: str, keys: list[Value]) -> Value:
        """The value of `context[key][key]...`. A key may be unknown, or `STAR`."""

    def status(self, function: str) -> Value:
        """The value of `success()`, `failure()`, `cancelled()` or `always()`."""


class Evaluator:
    """`scalar` is the text that the tree was parsed from; trails point into it."""

    __slots__ = ("scope", "scalar", "max_bytes", "_held_bytes")

    def __init__(self, scope: Scope, scalar: Scalar, max_bytes: int = WORKFLOW_MAX_BYTES) -> None:
        self.scope = scope
        self.scalar = scalar
        self.max_bytes = max_bytes
        self._held_bytes = 0

    def evaluate(self, node: Expr) -> Value:
        """Raises EvaluationError where GitHub would fail."""
        if isinstance(node, Literal):
            return Value((node.value,))
        if isinstance(node, (Access, Context)):
            return self._read(node)
        if isinstance(node, Logical):
            return self._logical(node)
        if isinstance(node, Call):
            return self._call(node)
        held = self._held_bytes
        operands = [self.evaluate(child) for child in node.children]
        self._held_bytes = held
        if isinstance(node, Comparison):
            answers = (compare(node.operator, a, b) for a in operands[0].options for b in operands[1].options)
            return verdict(node.operator, answers, operands)
        assert isinstance(node, Not)
        truth = operands[0].truth
        return verdict("!", [None if truth is None else not truth], operands)

    def _read(self, node: Access | Context) -> Value:
        root, key_nodes = node.chain() if isinstance(node, Access) else (node, [])
        keys, choosers = [], []
        for key_node in key_nodes:
            if isinstance(key_node, Literal):
                keys.append(Value((key_node.value,)))
            else:
                keys.append(key := STAR if isinstance(key_node, Star) else self.evaluate(key_node))
                choosers += [influence(key.origins)] if key.origins else []
        if isinstance(root, Context):
            value = self.scope.lookup(root.name, keys).via(Hop(self.scalar, node.start, node.end))
        else:
            value = self.evaluate(root)
            for key in keys:
                value = index(value, key)
        return value.with_origins(merge([value.origins, *choosers])) if choosers else value

    def _logical(self, node: Logical) -> Value:
        """Each operand that may end the chain contributes the options with which it would."""
        stops_on = node.operator == "||"
        options: list[Option] = []
        origins: list[Origins] = []
        undecided: list[Value] = []
        for child in node.children:
            value = self._guarded(child) if undecided else self.evaluate(child)
            if child is node.children[-1] or value.truth is stops_on:
                break
            stopping = [_narrowed(option, stops_on) for option in value.options if truthy(option) is not (not stops_on)]
            options += stopping
            # What `&&` passes on of its left side is falsy, so none of its text.
            origins.append(value.origins if stopping and stops_on else influence(value.origins))
            if stopping:
                undecided.append(value)
        if not undecided:
            return value.with_origins(merge([value.origins, *origins]))
        symbol = symbol_of(node.operator, (operand.identity for operand in [*undecided, value]))
        return Value(distinct_options([*options, *value.options]), merge([*origins, value.origins]), symbol)

    def _guarded(self, node: Expr) -> Value:
        """An operand that may never be reached cannot be said to fail."""
        try:
            return self.evaluate(node)
        except EvaluationError:
            return Value.of(Unknown())

    def _call(self, node: Call) -> Value:
        if not accepts(node.name, len(node.children)):
            raise EvaluationError(f"`{node.name}` is no function of {len(node.children)} arguments")
        if node.name == "case":
            return self._case(node)
        held = self._held_bytes
        arguments = [self.evaluate(child) for child in node.children]
        if node.name in PURE_FUNCTIONS:
            result = PURE_FUNCTIONS[node.name](arguments)
            # Only text too long to keep is counted: the rest is too small to matter.
            size = formatted_bytes(arguments) if node.name == "format" and isinstance(result.only, Unknown) else 0
            if self._held_bytes + size > self.max_bytes:
                raise EvaluationError("the text is larger than GitHub's memory limit")
            self._held_bytes = held + size
            return result
        if node.name != "hashfiles":
            return Value((True, False)) if arguments else self.scope.status(node.name)
        patterns = "\n".join(argument.display for argument in arguments)
        origin = Origin(OriginKind.FILE_HASH, patterns, (Hop(self.scalar, node.start, node.end),))
        symbol = symbol_of("hashfiles", (argument.identity for argument in arguments))
        return Value.of(Unknown("string", symbol), merge([(origin,), *(influence(a.origins) for a in arguments)]))

    def _case(self, node: Call) -> Value:
        tests: list[Value] = []
        results: list[Value] = []
        for test_node, result_node in zip(node.children[::2], node.children[1::2], strict=False):
            test = self._guarded(test_node) if results else self.evaluate(test_node)
            if not results and not any(isinstance(option, (bool, Unknown)) for option in test.options):
                raise EvaluationError("a test in `case()` must be true or false, not text or a number")
            tests.append(test)
            if test.truth is not False:
                results.append(self.evaluate(result_node) if test.truth else self._guarded(result_node))
            if test.truth:
                break
        else:
            results.append(self._guarded(node.children[-1]) if results else self.evaluate(node.children[-1]))
        chosen = Value.either(results, symbol_of("case", (value.identity for value in tests + results)))
        return chosen.with_origins(merge([chosen.origins, *(influence(test.origins) for test in tests)]))


def _narrowed(option: Option, truth: bool) -> Option:
    """An option, given that it turned out truthy or falsy."""
    if isinstance(option, Unknown):
        return "" if option.kind == "string" and not truth else Unknown(option.kind, option.symbol, truth)
    return option if truth or truthy(option) is False else ""
