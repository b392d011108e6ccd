"""Versions or numbers are ordered in a way that gives the wrong answer for a value that occurs.

Two texts are ordered letter by letter, so `'3.9' >= '3.10'` and `'9' > '10'` hold. Against a number a version is read
as a decimal, where 3.9 is above 3.10 too. It is reported only if a leg, default or caller gives such a value.

```yaml bad
strategy:
  matrix:
    python: ['3.9', '3.12']
steps:
  - if: matrix.python >= '3.10'  # finding: matrix.python >= '3.10'
    run: make
```
```yaml good
strategy:
  matrix:
    python: ['3.9', '3.12']
steps:
  - if: matrix.python != '3.9'
    run: make
```
"""

from collections.abc import Iterator

from wflint.analysis.conditions.outcomes import outcomes
from wflint.analysis.conditions.parts import comparisons
from wflint.api import Definition, Facts, Finding, Severity, code, rule
from wflint.expr.operators import compare
from wflint.expr.syntax import Comparison, Literal, reference
from wflint.expr.values import to_text


@rule("condition/version-order", Severity.WARNING)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for part in comparisons(facts, definition):
        assert isinstance(part.node, Comparison)
        sign, (subject, bound) = part.node.operator, part.node.children
        if sign in ("==", "!=") or not isinstance(bound, Literal) or (read := reference(subject)) is None:
            continue
        limit = _numbers(part.at(bound).source.strip("'"))
        # Of two plain decimals, such as 0.5 and 0.25, the order as numbers is the right one.
        if limit is None or (limit[0] == 0 and len(limit) == 2):
            continue
        for option in (option for _, value in outcomes(facts, part.at(subject)) for option in value.options):
            if not isinstance(option, str) or (found := _numbers(option)) is None:
                continue
            width = max(len(found), len(limit))
            left, right = ([*each, *[0] * (width - len(each))] for each in (found, limit))
            actual = compare(sign, option, bound.value)
            if actual != compare(sign, float((left > right) - (left < right)), 0.0):
                order = "letter by letter" if isinstance(bound.value, str) else "as decimals"
                yield Finding(
                    f"this is {to_text(actual)} when {code(read.name)} is {code(option)}, as they are ordered {order}",
                    part.span,
                    help="name the versions with `==` or `contains()`, or convert a whole number with `fromJSON()`",
                )
                break


def _numbers(text: str) -> list[int] | None:
    parts = text.split(".")
    return [int(part) for part in parts] if all(part.isdecimal() and len(part) < 20 for part in parts) else None
