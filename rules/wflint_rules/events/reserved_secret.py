"""`workflow_call` declares a secret named `GITHUB_TOKEN`.

GitHub refuses the workflow, whatever the case of the name. A called workflow always has `secrets.GITHUB_TOKEN`.

```yaml bad
on:
  workflow_call:
    secrets:
      github_token:  # finding: github_token
```
```yaml good
on:
  workflow_call:
    secrets:
      release_token:
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, Workflow, code, rule


@rule("events/reserved-secret", Severity.ERROR)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    if workflow.call and (secret := workflow.call.secrets.get("github_token")):
        message = f"the secret name {code(secret.name)} is reserved, so GitHub refuses the workflow"
        yield Finding(message, secret.span, "remove it, as the token is always there, or pick another name")
