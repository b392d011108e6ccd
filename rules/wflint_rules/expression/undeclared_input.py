"""An expression reads an input that is declared nowhere.

The read is always empty. It is a note where the value has a fallback or is only tested, and no declared name is near.

```yaml bad
on:
  workflow_dispatch:
    inputs:
      version: {type: string}
steps:
  - run: make
    env:
      VERSION: ${{ inputs.verison }}  # finding: verison
```
```yaml good
on:
  workflow_dispatch:
    inputs:
      version: {type: string}
steps:
  - run: make
    env:
      VERSION: ${{ inputs.version }}
```
"""

from collections.abc import Iterator

from wflint.analysis.typecheck import flaws
from wflint.api import Definition, Facts, Finding, Severity, rule


@rule("expression/undeclared-input", Severity.WARNING)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for problem, is_minor in flaws(facts, definition, "undeclared-input"):
        yield Finding.of(problem, Severity.NOTE if is_minor else None)
