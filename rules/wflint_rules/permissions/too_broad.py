"""A write scope goes to jobs that show no use of it.

Every action and dependency in a job can use its token. A scope at the top of a workflow is reported once, there, naming
the jobs that do need it. A job that hands the token to a script or to an action that wflint does not know may need
anything, and is left alone. Any script can use `contents` and `id-token`, so those are reported only when another job
is seen to be what they are for. It is a note where no job uses the scope, or where the jobs that do not need it run no
third party's action and install nothing.

```yaml bad
permissions:
  id-token: write  # warning: id-token: write => `publish`
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [{run: pip install . && pytest}]
  publish:
    runs-on: ubuntu-latest
    steps: [{uses: pypa/gh-action-pypi-publish@release/v1}]
```
```yaml good
permissions: {}
jobs:
  test:
    runs-on: ubuntu-latest
    steps: [{run: pip install . && pytest}]
  publish:
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps: [{uses: pypa/gh-action-pypi-publish@release/v1}]
```
"""

from collections.abc import Iterator

from wflint.analysis.token_use.idle import AMBIENT_SCOPES, Use, runs_outside_code, use_of
from wflint.analysis.token_use.permissions import blocks_in, entry_span, write_entries, written_for
from wflint.api import Facts, Finding, Job, Severity, Text, Workflow, listing, rule


@rule("permissions/too-broad", Severity.WARNING, security=True)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    for block in blocks_in(workflow):
        holders = [job for job in workflow.all_jobs if written_for(job) is block] if write_entries(block) else []
        spare: list[Text] = []
        idle: dict[Job, None] = {}
        users: dict[Job, None] = {}
        for entry in write_entries(block):
            uses = {job: use_of(facts, job, entry.name) for job in holders}
            without = [job for job, use in uses.items() if use is Use.NONE]
            if without and (entry.name not in AMBIENT_SCOPES or Use.SEEN in uses.values()):
                spare.append(entry)
                idle |= dict.fromkeys(without)
                users |= {job: None for job, use in uses.items() if use is not Use.NONE}
        if spare:
            yield Finding(
                f"{listing(f'{entry.name}: write' for entry in spare)} {'goes' if len(spare) == 1 else 'go'} to "
                f"{listing((job.id for job in idle), limit=3)}, where no step shows a need for that",
                entry_span(spare[0]),
                help=f"grant it only in the `permissions` of {listing(job.id for job in users)}"
                if users
                else "remove it",
                related=[job.span.label("holds it without a need") for job in idle],
                severity=None if users and any(map(runs_outside_code, idle)) else Severity.NOTE,
            )
