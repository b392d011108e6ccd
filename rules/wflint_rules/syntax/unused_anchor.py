"""No alias uses a YAML anchor.

It does no harm, but the alias may have been meant and forgotten, or a later anchor may have taken its name.

```yaml bad
env: &common  # finding: &common
  CI: "1"
```
```yaml good
env: &common
  CI: "1"
steps:
  - {run: make, env: *common}
```
"""

from collections.abc import Iterator

from wflint.api import Definition, Facts, Finding, Severity, code, rule


@rule("syntax/unused-anchor", Severity.NOTE)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for anchor in definition.document.anchors:
        if not anchor.aliases:
            help = f"remove it, or refer to it as {code('*' + anchor.name)}"
            yield Finding(f"no alias uses the anchor {code(anchor.span.text)}", anchor.span, help)
