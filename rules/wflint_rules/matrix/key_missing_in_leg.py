"""Some legs lack a matrix key where an empty value cannot work.

A job with an empty `runs-on` or `timeout-minutes` fails to start. An empty version after `==`, `@` or an image's `:`,
or as the version of a setup action, fails or picks another version, which is a warning. Keys that only add options,
have a fallback, or are used by steps that those legs skip are left alone.

```yaml bad
strategy:
  matrix:
    python: ['3.12', '3.13']
    include:
      - {python: '3.13', os: windows-latest}
runs-on: ${{ matrix.os }}  # finding: matrix.os
```
```yaml good
strategy:
  matrix:
    python: ['3.12', '3.13']
    include:
      - {python: '3.13', os: windows-latest}
runs-on: ${{ matrix.os || 'ubuntu-latest' }}
```
"""

from collections.abc import Iterator

from wflint.analysis.conditions.outcomes import (
    outcomes,
)
from wflint.analysis.conditions.parts import Part, expressions
from wflint.api import (
    Facts,
    Finding,
    Severity,
    Workflow,
    code,
    rule,
)
from wflint.expr.syntax import reference

_NEEDED_TO_START = (("runs-on",), ("timeout-minutes",))


@rule("matrix/key-missing-in-leg", Severity.ERROR)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    for whole in expressions(facts, workflow):
        field = whole.report.field
        if field.job is None or field.job.matrix is None or whole.report.flaws:
            continue
        read = reference(whole.root)
        if read is None or read.path[0] != "matrix":
            continue
        is_fatal = field.path[2:] in _NEEDED_TO_START and field.text.tree is not None
        if not is_fatal and not _is_version(whole, read.path):
            continue
        lacking = (place.run.leg for place, value in outcomes(facts, whole) if value.options == (None,))
        if leg := next((leg for leg in lacking if leg.is_exact), None):
            outcome = "that job fails to start" if is_fatal else "the version is empty there"
            yield Finding(
                f"the leg {code(leg.label)} has no {whole.quoted}, so {outcome}",
                whole.span,
                help="give every leg a value, or add a fallback with `||`",
                related=[field.job.matrix.span.label("the matrix")],
                severity=None if is_fatal else Severity.WARNING,
            )


def _is_version(whole: Part, path: tuple[str, ...]) -> bool:
    text, step = whole.report.text, whole.report.field.step
    if text.tree is not None:
        is_setup = step is not None and "/setup-" in step.action_name and whole.report.field.path[-2] == "with"
        return is_setup and step is not None and text.name == step.action_name.rpartition("/setup-")[2] + "-version"
    before = text.text[: text.text.rfind("${{", 0, whole.root.start)]
    # A script that reads the key twice, or branches, may well be testing it first.
    if len(text.reads(*path)) > 1 or (step and text.name == "run" and ("if " in text.text or "case " in text.text)):
        return False
    marks = (":",) if text.name in ("image", "container") else ("==", "@")
    return any(before.endswith(mark) and before[: -len(mark)][-1:].isalnum() for mark in marks)
