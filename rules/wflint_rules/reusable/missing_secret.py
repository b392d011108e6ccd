"""A call leaves out a secret that the workflow requires.

GitHub refuses the caller. With `secrets: inherit` it does not check.

```yaml bad
uses: ./.github/workflows/upload.yml  # finding: ./.github/workflows/upload.yml
# file: .github/workflows/upload.yml
on:
  workflow_call:
    secrets: {HF_TOKEN: {required: true}}
jobs:
  upload: {runs-on: ubuntu-latest, steps: [{run: make upload, env: {HF_TOKEN: "${{ secrets.HF_TOKEN }}"}}]}
```
```yaml good
uses: ./.github/workflows/upload.yml
secrets:
  HF_TOKEN: ${{ secrets.HF_TOKEN }}
# file: .github/workflows/upload.yml
on:
  workflow_call:
    secrets: {HF_TOKEN: {required: true}}
jobs:
  upload: {runs-on: ubuntu-latest, steps: [{run: make upload, env: {HF_TOKEN: "${{ secrets.HF_TOKEN }}"}}]}
```
"""

from collections.abc import Iterator

from wflint.analysis.reusable.contracts import call_span, contract, given_names, is_call, left_out, lists_secrets
from wflint.api import Facts, Finding, Job, Severity, code, listing, rule


@rule("reusable/missing-secret", Severity.ERROR, only=is_call)
def check(job: Job, facts: Facts) -> Iterator[Finding]:
    called = contract(facts, job) if lists_secrets(job) else None
    if called and (missing := left_out(given_names(job.secrets), called.trigger.secrets)):
        names = listing(each.name for each in missing)
        yield Finding(
            f"{code(called.name)} requires {names} among its secrets, so GitHub refuses this call",
            call_span(job),
            help=f"add {names} under `secrets`",
            related=[each.span.label("required here") for each in missing[:10]],
        )
