"""A manual input's `options` are missing, repeated, or on an input that is no `choice`.

A `choice` without options cannot be dispatched. On any other type GitHub ignores them and takes any text.

```yaml bad
on:
  workflow_dispatch:
    inputs:
      device:  # finding: device
        type: string
        options: [cpu, cuda]
```
```yaml good
on:
  workflow_dispatch:
    inputs:
      device:
        type: choice
        options: [cpu, cuda]
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, Text, Workflow, code, rule
from wflint.source.nodes import items


@rule("events/invalid-options", Severity.WARNING, only=lambda workflow: "workflow_dispatch" in workflow.triggers)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    for declared in workflow.triggers["workflow_dispatch"].inputs.values():
        name, entry = code(declared.name), declared.node.entry("options")
        listed = items(entry.value) if entry else []
        if declared.type == "choice" and not listed:
            message = f"choice {name} has no options, so the workflow cannot be dispatched"
            yield Finding(message, declared.span, "list them under `options`", severity=Severity.ERROR)
        elif declared.type == "choice" and not declared.options:
            yield Finding(f"choice {name} offers nothing but an empty option", listed[0].span, "add the real ones")
        elif entry and listed and declared.type != "choice":
            message = f"input {name} has options but is no `choice`, so GitHub ignores them"
            yield Finding(message, declared.span, "make it `type: choice`", [entry.key.span.label("ignored")])
        seen: dict[str | None, Text] = {}
        for option in declared.options:
            if (first := seen.setdefault(option.literal or option.text, option)) is not option:
                message = f"{name} offers {code(option.text)} twice"
                yield Finding(message, option.span, "remove or correct one", [first.span.label("first offered here")])
