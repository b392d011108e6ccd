"""An expression hands a step all secrets at once.

`toJSON(secrets)` puts every secret that the repository and its organization have into one value, however few the step
needs. A computed name such as `secrets[inputs.name]` sends them all to the runner too; the strict profile notes that.

```yaml bad
- run: ./deploy
  env:
    ALL: ${{ toJSON(secrets) }}  # finding: secrets
```
```yaml good
- run: ./deploy
  env:
    DEPLOY_TOKEN: ${{ secrets.DEPLOY_TOKEN }}
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Field, Finding, Severity, rule


@rule("secrets/whole-context", Severity.WARNING, only=lambda field: "secrets" in field.text.text.lower(), security=True)
def check(field: Field, facts: Facts) -> Iterator[Finding]:
    for read in field.text.reads("secrets"):
        span, help = field.text.span_of(read.node), "name each secret that is needed"
        if read.path[1:] in ((), ("*",)):
            yield Finding("this hands over every secret that the run has, needed or not", span, help)
        elif read.path[1] == "?" and facts.settings.is_strict:
            yield Finding("a computed name sends every secret to the runner", span, help, severity=Severity.NOTE)
