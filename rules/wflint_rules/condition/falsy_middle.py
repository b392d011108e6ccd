"""The middle of `a && b || c` is falsy, so the result is always `c`.

`||` replaces `''`, `0`, `false` and `null` whether or not `a` held. Negate the test and swap the two values, or use
`case(a, b, c)`.

```yaml bad
- run: make ${{ github.ref_name == 'main' && '' || '--preview' }}  # finding: ''
```
```yaml good
- run: make ${{ github.ref_name != 'main' && '--preview' || '' }}
```
"""

from collections.abc import Iterator

from wflint.api import Edit, Expression, Facts, Finding, Fix, Severity, rule


@rule("condition/falsy-middle", Severity.WARNING)
def check(whole: Expression, facts: Facts) -> Iterator[Finding]:
    for chain in whole.operations if "||" in whole.text.text and not whole.text.is_condition else ():
        *choices, last = chain.operands if chain.operator == "||" else [chain]
        for at, choice in enumerate(choices):
            if choice.operator != "&&" or not _is_falsy(middle := choice.operands[-1]):
                continue
            if last.source == middle.source and len(choices) == 1:
                message = f"this is {middle.quoted} whether or not the test holds"
                yield Finding(message, middle.span, help="write the value that the test was meant to pick")
            # A table of cases may end with the same falsy value.
            if last.source == middle.source and all(other.operator == "&&" for other in choices[at:]):
                continue
            yield Finding(
                f"{middle.quoted} is falsy, so `||` replaces it even when the test holds",
                middle.span,
                help="negate the test and swap the two values, or write `case(test, a, b)`",
                fix=Fix.unsafe("negate the test and swap the values", _swapped(chain)),
            )


def _is_falsy(part: Expression) -> bool:
    return part.is_literal and not part.value


def _swapped(chain: Expression) -> Edit | None:
    choice, otherwise, *more = chain.operands
    if more or len(choice.operands) != 2 or not otherwise.value:
        return None
    test, middle = choice.operands
    if test.sides and test.operator in ("==", "!="):
        negated = f" {'!=' if test.operator == '==' else '=='} ".join(side.source for side in test.sides)
    else:
        is_infix = len(test.operands) > 1 and not test.operator.isalpha()
        negated = f"!({test.source})" if is_infix else f"!{test.source}"
    return chain.replace(f"{negated} && {otherwise.source} || {middle.source}")
