"""A YAML anchor has a `+` in its name.

YAML allows it, but GitHub is reported to refuse the workflow.

```yaml bad
env: &c++  # finding: &c++
  CXX: g++
steps:
  - {run: make, env: *c++ }
```
```yaml good
env: &cxx
  CXX: g++
steps:
  - {run: make, env: *cxx}
```
"""

from collections.abc import Iterator

from wflint.api import Definition, Facts, Finding, Severity, code, rule


@rule("syntax/anchor-name", Severity.WARNING)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for anchor in definition.document.anchors:
        if "+" in anchor.name:
            message = f"the anchor {code(anchor.span.text)} has a `+` in its name, which GitHub is known to refuse"
            uses = [alias.label("used here") for alias in anchor.aliases[:5]]
            yield Finding(message, anchor.span, "use only letters, digits, `-` and `_`", uses)
