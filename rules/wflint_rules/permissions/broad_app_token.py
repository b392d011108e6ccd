"""A GitHub App's token is made with more reach than the step says it needs.

With no `permission-*` input it has every permission of the installation. With `owner` and no `repositories` it is valid
for all of that owner's repositories. With `skip-token-revoke` it outlives the job.

```yaml bad
- uses: actions/create-github-app-token@v3  # warning: actions/create-github-app-token@v3
  with:
    client-id: ${{ vars.BOT_ID }}
    private-key: ${{ secrets.BOT_KEY }}
```
```yaml good
- uses: actions/create-github-app-token@v3
  with:
    client-id: ${{ vars.BOT_ID }}
    private-key: ${{ secrets.BOT_KEY }}
    permission-issues: write
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, Step, rule
from wflint_schemas import table


@rule("permissions/broad-app-token", Severity.WARNING, strict=True, security=True)
def check(step: Step, facts: Facts) -> Iterator[Finding]:
    inputs = step.inputs
    if step.action_name != table("token_needs")["app_token_action"] or inputs.is_open:
        return
    if not any(name.startswith("permission-") for name in inputs):
        help = "pass a `permission-*` input for each one that is needed"
        yield Finding("this token gets every permission of the app's installation", step.span, help)
    if "owner" in inputs and "repositories" not in inputs:
        help = "name those that are needed in `repositories`"
        yield Finding("this token is valid for all of the owner's repositories", inputs["owner"].key_span, help)
    if (kept := inputs.get("skip-token-revoke")) and kept.literal == "true":
        yield Finding("this token stays valid after the job ends", kept.key_span, "remove `skip-token-revoke`")
