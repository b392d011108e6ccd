"""Expressions that GitHub cannot evaluate in some scenario."""

from collections.abc import Iterator

from wflint.expr.evaluator import Evaluator
from wflint.expr.functions import EvaluationError
from wflint.expr.syntax import Call, Expr
from wflint.expr.values import UNKNOWN
from wflint.queries.artifacts.conditions import is_in_doubt
from wflint.queries.conditions.expression import Expression, ask_at
from wflint.queries.conditions.verdict import Verdict
from wflint.queries.emptiness import explain_empty
from wflint.scenarios.contexts import Place

_FALLIBLE = ("fromjson", "format", "case")


def failure(whole: Expression, operations: list[Expression]) -> Iterator[Verdict]:
    """The verdict on the first call that fails on what a scenario gives it."""
    text, field, dry_run = whole.text, whole.field, whole.dry_run
    calls = [each for each in operations if each.operator in _FALLIBLE and _is_given_a_read(each)]
    if not calls or whole.is_flawed:
        return
    # The runner evaluates a step's `env` before its `if`.
    is_unguarded = text.is_condition or (field.step is not None and field.path[-2:-1] == ("env",))

    def error_of(place: Place, node: Expr) -> str | None:
        try:
            Evaluator(place, text.scalar).evaluate(node)
        except EvaluationError as error:
            return str(error)
        return None

    def verdict_at(place: Place) -> Verdict | None:
        # The dry run mostly has the value already, and makes it unknown where it fails.
        error = error_of(place, whole.node) if place.expression(text, whole.node) is UNKNOWN else None
        call = next((each for each in reversed(calls) if error and error_of(place, each.node) == error), None)
        site = place.site.scope.caller if place.site and is_unguarded else place.site
        is_own_if = field.path[2:] == ("if",)
        if call is None or error is None or (not is_own_if and is_in_doubt(dry_run, place.run, site)):
            return None
        given = call.operands[0]
        value = place.expression(text, given.node)
        # Only the runner is known to refuse null. A matrix or a label is of no use whatever comes of it.
        if value.options == (None,) and field.step is None and field.path[2:3] not in (("strategy",), ("runs-on",)):
            return None
        if (cause := explain_empty(dry_run, place.run, text, value)) is None:
            return None
        when, evidence = cause if value.text == "" else (cause[0], [])
        return Verdict("fails", call, False, [given], [value.display, when], reason=error, evidence=evidence)

    found = (verdict for _, verdict in ask_at(dry_run, field, verdict_at, even_if_skipped=is_unguarded) if verdict)
    yield from filter(None, [next(found, None)])


def _is_given_a_read(call: Expression) -> bool:
    return isinstance(call.node, Call) and bool(call.operands and call.operands[0].reads)
