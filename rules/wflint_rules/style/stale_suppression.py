"""A suppression comment has nothing left to suppress.

It would hide the next real finding at that place. A comment is judged only in runs that include the rules it names.

```yaml bad
steps:
  - run: make  # wflint: ignore[needs/cycle]  # finding: needs/cycle
```
```yaml good
steps:
  - run: make
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Fix, Severity, Suppression, code, rule


@rule("style/stale-suppression", Severity.NOTE)
def check(comment: Suppression, facts: Facts) -> Iterator[Finding]:
    for selector in comment.stale:
        yield Finding(
            f"{code(selector.name)} reports nothing here, so this comment can only hide future findings",
            selector.span,
            help="remove it from the comment",
            # Inside a script the comment is part of the value.
            fix=(Fix.unsafe if comment.is_in_value else Fix.safe)("remove it", comment.without_stale()),
        )
