"""A suppression comment gives no reason, and the config requires one.

Without `require-suppression-reasons` this rule is silent. With it, a comment needs some text after its brackets,
or it suppresses nothing. That also holds in a called script and for zizmor's comments, which are not reported.

```yaml bad
runs-on: ubuntu-20.04  # wflint: ignore[runner]  # warning: # wflint: ignore[runner]
# file: .github/wflint.yml
require-suppression-reasons: true
```
```yaml good
runs-on: ubuntu-20.04  # wflint: ignore[runner] our own machines still carry this label
# file: .github/wflint.yml
require-suppression-reasons: true
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, Suppression, rule


@rule("style/unexplained-suppression", Severity.WARNING)
def check(comment: Suppression, facts: Facts) -> Iterator[Finding]:
    if facts.settings.requires_suppression_reasons and comment.selectors and not comment.reason:
        yield Finding(
            "this suppression gives no reason, which the config requires, so it suppresses nothing",
            comment.span,
            help="say after the brackets why the finding does not apply",
        )
