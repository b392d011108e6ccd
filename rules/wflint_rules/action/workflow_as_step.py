"""A step uses a workflow file as if it were an action.

The runner looks for an `action.yml` in a folder of that name, and fails. A reusable workflow is called by a job.

```yaml bad
- uses: $/.github/workflows/build.yml  # error: $/.github/workflows/build.yml
```
```yaml good
uses: octo/ci/.github/workflows/build.yml@v1
```
"""

from collections.abc import Iterator

from wflint.analysis.uses_syntax import names_workflow
from wflint.api import Facts, Finding, Severity, Step, code, rule


@rule("action/workflow-as-step", Severity.ERROR)
def check(step: Step, facts: Facts) -> Iterator[Finding]:
    if step.uses and names_workflow(step.uses) and facts.calls.action(step) is None:
        yield Finding(
            f"{code(step.uses.path)} is a workflow, and a step can only use an action, so the job fails",
            step.uses.text.span,
            help="call it from a job of its own, with `uses` in place of `runs-on` and `steps`",
        )
