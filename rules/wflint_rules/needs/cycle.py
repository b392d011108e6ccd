"""Jobs need one another in a circle.

None of them could ever start, so GitHub refuses the workflow.

```yaml bad
jobs:
  build:
    needs: test  # finding: test
    runs-on: ubuntu-latest
    steps: [{run: make}]
  test: {needs: build, runs-on: ubuntu-latest, steps: [{run: make test}]}
```
```yaml good
jobs:
  build:
    runs-on: ubuntu-latest
    steps: [{run: make}]
  test: {needs: build, runs-on: ubuntu-latest, steps: [{run: make test}]}
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, Workflow, code, rule


@rule("needs/cycle", Severity.ERROR)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    for cycle in facts.graph(workflow).cycles():
        edges = [
            need.span.label(f"{code(job.id)} needs {code(following.id)}")
            for job, following in zip(cycle, [*cycle[1:], cycle[0]], strict=True)
            for need in job.needs
            if need.text.lower() == following.id.lower()
        ]
        circle = " -> ".join(job.id for job in [*cycle, cycle[0]])
        yield Finding(
            f"jobs wait for one another in a circle ({code(circle)}), so GitHub refuses the workflow",
            edges[0],
            help="remove one of these `needs`",
            related=edges[1:10],
        )
