"""A key is misspelt, stands at the wrong level, or does not exist.

GitHub refuses the workflow, and an action fails to load. Where the key is only ignored, as in an action's input, this
is a warning. For a key that is newer than wflint, put `accept: [the-key]` in the config.

```yaml bad
timeout: 30  # finding: timeout
steps:
  - run: make test
```
```yaml good
timeout-minutes: 30
steps:
  - run: make test
```
"""

from collections.abc import Iterator

from wflint.analysis.structure.schema import schema_problems
from wflint.api import Definition, Facts, Finding, Severity, rule


@rule("syntax/unknown-key", Severity.ERROR, yields_to=("syntax/invalid-yaml",))
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for problem in schema_problems(facts, definition, "unknown-key"):
        yield Finding.of(problem, Severity.WARNING if problem.is_tolerated else None)
