"""`runs-on` comes to nothing for some event, leg or caller.

GitHub then fails the job before it starts. The usual causes are a matrix leg that lacks the key, an input that a
caller leaves out, and a dispatch input read on another event, where not even its default applies.

```yaml bad
on:
  push:
  workflow_dispatch: {inputs: {runner: {type: string, default: gpu}}}
runs-on: ${{ inputs.runner }}  # error: ${{ inputs.runner }} => on `push`
```
```yaml good
on:
  push:
  workflow_dispatch: {inputs: {runner: {type: string, default: gpu}}}
runs-on: ${{ inputs.runner || 'gpu' }}
```
"""

from collections.abc import Iterator

from wflint.analysis.emptiness import MISREAD_RULES, lacks_required_input, why_empty
from wflint.api import Facts, Finding, Job, JobRun, Severity, code, rule


def _computes_runner(job: Job) -> bool:
    return job.runs_on is not None and any(field.path[2:3] == ("runs-on",) for field in job.fields)


@rule("runner/empty-label", Severity.ERROR, only=_computes_runner, yields_to=MISREAD_RULES)
def check(run: JobRun, facts: Facts) -> Iterator[Finding]:
    runner = run.runner
    # An empty label beside others may be ignored.
    if len(runner.labels) == 1 and runner.group is None and (label := runner.labels[0]).text == "" and label.written:
        if lacks_required_input(run):
            return
        when, related = why_empty(run, label)
        yield Finding(
            f"`runs-on` is empty {when}, so job {code(run.job.id)} fails before it starts",
            label.written.span,
            help="supply a label there too, or add a fallback with `||`",
            related=related,
        )
