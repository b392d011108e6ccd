"""`fromJSON()` is given a value that is not JSON for some trigger, caller or default.

The expression fails, and the job with it. Empty text is not JSON either, so an input that is left unset fails too.
Only values that the dry run knows for certain, and defaults, are judged.

```yaml bad
on:
  workflow_call:
    inputs:
      labels: {type: string, default: self-hosted}
runs-on: ${{ fromJSON(inputs.labels) }}  # finding: inputs.labels
```
```yaml good
on:
  workflow_call:
    inputs:
      labels: {type: string, default: '["self-hosted"]'}
runs-on: ${{ fromJSON(inputs.labels) }}
```
"""

from collections.abc import Iterator

from wflint.analysis.conditions.outcomes import outcomes
from wflint.analysis.conditions.parts import Part, calls
from wflint.api import Definition, Facts, Finding, Severity, Value, code, rule
from wflint.expr.functions import EvaluationError, parse_json
from wflint.expr.syntax import reference
from wflint.model.parts import Declaration


@rule(
    "expression/json-from-value", Severity.WARNING, yields_to=("reusable/input-of-other-trigger", "events/field-absent")
)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for call in calls(facts, definition, "fromjson"):
        if call.report.flaws or reference(call.node.children[0]) is None:
            continue
        argument = call.at(call.node.children[0])
        for _, value in outcomes(facts, argument):
            if (text := _chosen(argument, value)) is not None and not _is_json(text):
                place = value.place_of(text)
                yield Finding(
                    f"{argument.quoted} can be {code(text) if text else 'empty'}, on which `fromJSON()` fails",
                    argument.span,
                    help="quote text inside the JSON" if text else "add a fallback, as in `fromJSON(value || '[]')`",
                    related=[place.label("not JSON")] if place else [],
                )
                break


def _chosen(argument: Part, value: Value) -> str | None:
    """The text that it is sure to have, or else a default that is in use."""
    declared = argument.type.subject
    default = declared.default.literal if isinstance(declared, Declaration) and declared.default else None
    if value.text is None:
        return default if default and default in value.texts else None
    # Whether a null or a skipped step's output is ever parsed depends on more than the dry run sees.
    return value.text if value.text or (declared is not None and value.only == "") else None


def _is_json(text: str) -> bool:
    try:
        parse_json(text)
    except EvaluationError:
        return False
    return True
