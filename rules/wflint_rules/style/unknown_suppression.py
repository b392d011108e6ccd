"""A suppression comment is malformed, or names no rule.

It suppresses nothing. The forms are `wflint: ignore[ID, ...] reason` and `wflint: ignore-file[ID, ...] reason`, each
after a `#`, where an ID is a rule or an area.

```yaml bad
steps:
  - run: make  # wflint: ignore[needs/cylce]  # finding: needs/cylce
```
```yaml good
steps:
  - run: make  # wflint: ignore[needs/cycle]
```
"""

from collections.abc import Iterator

from wflint.api import Edit, Facts, Finding, Fix, Severity, Suppression, code, rule


@rule("style/unknown-suppression", Severity.WARNING)
def check(comment: Suppression, facts: Facts) -> Iterator[Finding]:
    if not comment.selectors:
        yield Finding(
            "this comment names no rule in brackets, so it suppresses nothing",
            comment.span,
            help="write `# wflint: ignore[area/name] reason`",
        )
    for selector, guess in comment.unknown.items():
        yield Finding(
            f"{code(selector.name)} is no rule or area, so this comment does not suppress it",
            selector.span,
            help=f"did you mean {code(guess)}?" if guess else "`wflint rules` lists the ids",
            fix=Fix.unsafe(f"write {code(guess)}", Edit(selector.span, guess)) if guess else None,
        )
