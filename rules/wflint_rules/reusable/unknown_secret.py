"""A call passes a secret that the workflow does not declare.

GitHub refuses the caller. Only `secrets: inherit` hands over secrets that are not declared.

```yaml bad
uses: ./.github/workflows/upload.yml
secrets:
  HF_TOKNE: ${{ secrets.HF_TOKEN }}  # finding: HF_TOKNE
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

from wflint.analysis.reusable.contracts import contract, given_names, is_call, undeclared
from wflint.api import Facts, Finding, Fix, Job, Severity, code, rule
from wflint.source.edits import replace_text


@rule("reusable/unknown-secret", Severity.ERROR, only=is_call)
def check(job: Job, facts: Facts) -> Iterator[Finding]:
    if (called := contract(facts, job)) is None:
        return
    given = given_names(job.secrets)
    for name, guess in undeclared(given, called.trigger.secrets):
        yield Finding(
            f"{code(called.name)} declares no secret {code(given[name].text)}, so GitHub refuses this call",
            given[name].span,
            help=f"did you mean {code(guess)}?" if guess else "remove it, or declare it under `workflow_call.secrets`",
            related=[called.trigger.span.label("not declared here")],
            fix=Fix.unsafe(f"pass {code(guess)}", replace_text(given[name], guess)) if guess else None,
        )
