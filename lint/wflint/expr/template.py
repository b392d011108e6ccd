"""Find the `${{ }}` in a scalar's text."""

import re
from functools import lru_cache
from typing import NamedTuple

from wflint.expr.parser import ExpressionError, parse
from wflint.expr.syntax import Expr, Literal

BODY = re.compile(r"(?>(?:[^'}]++|'[^']*+'|\}(?!\}))*)\}\}")


class Embedded(NamedTuple):
    """One expression with its `${{ }}`, or a bare condition. It has a `tree` or an `error`."""

    start: int
    end: int
    tree: Expr | None
    error: ExpressionError | None = None


@lru_cache(maxsize=4096)
def find_expressions(text: str) -> tuple[Embedded, ...]:
    found = []
    at = 0
    while (start := text.find("${{", at)) >= 0:
        body = BODY.match(text, start + 3)
        if body is None:
            found.append(Embedded(start, len(text), None, _unclosed(text, start)))
            break
        at = body.end()
        if text[start + 3 : at - 2].strip():
            found.append(_embedded(text, start, at, start + 3, at - 2))
        else:
            error = ExpressionError("the expression is empty", start, at, "fill it in or remove it")
            found.append(Embedded(start, at, None, error))
    return tuple(found)


@lru_cache(maxsize=4096)
def find_condition(text: str) -> tuple[Embedded, ...]:
    """As `find_expressions`, for an `if`, where text without `${{ }}` is an expression too."""
    if "${{" not in text:
        return (_embedded(text, 0, len(text), 0, len(text)),) if text.strip() else ()
    found = find_expressions(text)
    start, end, tree, _ = found[0]
    if (start, end) == (0, len(text)) and isinstance(tree, Literal) and isinstance(tree.value, str):
        # GitHub unwraps a lone string and parses what it holds.
        inner = _embedded(text, start, end, tree.start + 1, tree.end - 1)
        if "'" not in tree.value and inner.tree is not None:
            return (inner,)
    return found


def _embedded(text: str, start: int, end: int, body_start: int, body_end: int) -> Embedded:
    try:
        return Embedded(start, end, parse(text, body_start, body_end))
    except ExpressionError as error:
        return Embedded(start, end, None, error.with_traceback(None))


def _unclosed(text: str, start: int) -> ExpressionError:
    line = text[start:].partition("\n")[0]
    if "}}" in line:
        return ExpressionError("a string in this expression is never closed", start, start + len(line), "add the `'`")
    return ExpressionError("this `${{` is never closed", start, start + len(line), "end the expression with `}}`")
