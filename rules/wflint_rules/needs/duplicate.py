"""`needs` names a job twice.

The second entry adds nothing, and another job may have been meant. Job ids ignore case.

```yaml bad
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{run: make}]
  test:
    needs: [build, build]  # finding: build
    runs-on: ubuntu-latest
    steps: [{run: make}]
```
```yaml good
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{run: make}]
  test:
    needs: [build]
    runs-on: ubuntu-latest
    steps: [{run: make}]
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Job, Severity, Text, code, rule


@rule("needs/duplicate", Severity.WARNING)
def check(job: Job, facts: Facts) -> Iterator[Finding]:
    seen: dict[str, Text] = {}
    for need in job.needs:
        if (first := seen.setdefault(need.text.lower(), need)) is not need:
            yield Finding(
                f"job {code(job.id)} needs {code(need.text)} twice",
                need.span,
                help="remove it, or name the job that was meant",
                related=[first.span.label("first named here")],
            )
