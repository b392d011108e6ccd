"""Tests joined by `||` let everything through.

`a != 'x' || a != 'y'` holds for every `a`, as no value is both. `&&` was meant. The same slip with the second test on a
neighbouring input is reported if that value is elsewhere compared only with the first input.

```yaml bad
steps:
  - if: runner.os != 'Windows' || runner.os != 'macOS'  # finding: runner.os != 'Windows' || runner.os != 'macOS'
    run: make
```
```yaml good
steps:
  - if: runner.os != 'Windows' && runner.os != 'macOS'
    run: make
```
"""

from collections.abc import Iterator

from wflint.analysis.conditions.logic import settled_by
from wflint.analysis.conditions.parts import Part, chains, tests
from wflint.api import Definition, Facts, Finding, Fix, Severity, code, rule
from wflint.expr.operators import equal
from wflint.expr.usage import Test, as_test, is_logical


@rule("condition/tautology", Severity.WARNING)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for chain in chains(facts, definition):
        if not is_logical(chain.node, "||"):
            continue
        operands = chain.node.children
        exclusions = [test for each in operands if (test := as_test(each)) and test.operator == "!="]
        if (chain.is_tested or chain.type.kind == "boolean") and settled_by("||", operands, True):
            is_plain = len(exclusions) == len(operands)
            joined = " && ".join(chain.at(each).source for each in operands)
            yield Finding(
                "whatever the value is, one of these tests holds, so this is always true",
                chain.span,
                help="to rule out several values, join the tests with `&&`",
                fix=Fix.unsafe("join with `&&`", chain.replace(joined)) if is_plain else None,
            )
        elif len(operands) == len(exclusions) == 2:
            for first, second in (exclusions, exclusions[::-1]):
                if other := _belongs_to(facts, definition, second, first):
                    yield Finding(
                        f"{chain.at(second.literal).quoted} is a value of {code(first.subject.name)}, not of "
                        f"{code(second.subject.name)}, so this lets everything through",
                        chain.at(second.node).span,
                        help=f"test {code(first.subject.name)} twice, joined with `&&`",
                        related=[other.span.label("compared here")],
                    )


def _belongs_to(facts: Facts, definition: Definition, test: Test, owner: Test) -> Part | None:
    """Another test of the literal, if all the others are on the input that `owner` tests."""
    value, paths = test.value, (test.subject.path, owner.subject.path)
    is_word = isinstance(value, str) and value.isalpha() and value.lower() not in ("true", "false", "yes", "no", "none")
    if not is_word or equal(value, owner.value) or paths[0] == paths[1] or {path[0] for path in paths} != {"inputs"}:
        return None
    others = [(part, each) for part, each in tests(facts, definition) if each.value == value]
    others = [(part, each) for part, each in others if each.node is not test.node]
    return others[0][0] if others and all(each.subject.path == paths[1] for _, each in others) else None
