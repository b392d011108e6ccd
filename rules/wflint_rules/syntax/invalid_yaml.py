"""The file is not YAML that GitHub can load.

No run starts from such a file. Where the cause is a stray title line, a Markdown fence or a no-break space, the rest
of the file is still linted.

```yaml bad
steps:
  - if: !cancelled()  # finding: !cancelled()
    run: make report
```
```yaml good
steps:
  - if: ${{ !cancelled() }}
    run: make report
```
"""

from collections.abc import Iterator

from wflint.api import Definition, Facts, Finding, Severity, rule


@rule("syntax/invalid-yaml", Severity.ERROR)
def check(definition: Definition, facts: Facts) -> Iterator[Finding]:
    for problem in definition.document.problems:
        if problem.kind in ("yaml", "alias", "encoding"):
            yield Finding.of(problem)
