"""An action installs the newest version of a tool.

Pinning the action does not pin what it downloads. This covers any `version` input or `*-version` input that is
`latest`, and a few actions for credentials, scans and deployment whose default is the newest.

```yaml bad
- uses: astral-sh/setup-uv@v7
  with:
    version: latest  # note: latest
```
```yaml good
- uses: astral-sh/setup-uv@v7
  with:
    version: 0.9.5
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, Step, code, rule
from wflint_schemas import table


@rule("pinning/unpinned-tool", Severity.NOTE, strict=True, security=True)
def check(step: Step, facts: Facts) -> Iterator[Finding]:
    if step.uses is None or step.uses.kind != "remote" or step.inputs.is_open:
        return
    message = f"{code(step.uses.title)} installs whatever version is newest"
    for name, text in step.inputs.items():
        if name.endswith("version") and text.text.lower() == "latest":
            yield Finding(message, text.span, help=f"set {code(text.name)} to an exact version")
    wanted = table("actions")["installs_latest"].get(step.action_name)
    if wanted is not None and wanted not in step.inputs:
        yield Finding(message, step.span, help=f"pass an exact version as {code(wanted)}")
