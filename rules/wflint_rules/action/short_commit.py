"""An action is pinned to a shortened commit id.

GitHub resolves only the full 40 digits, and fails the job as it starts. A ref of digits alone is left alone, as it may
be a dated tag.

```yaml bad
- uses: actions/checkout@11bd719  # error: actions/checkout@11bd719
```
```yaml good
- uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683
```
"""

from collections.abc import Iterator

from wflint.analysis.releases import releases
from wflint.analysis.uses_syntax import is_short_commit, replace_ref
from wflint.api import Facts, Finding, Fix, Severity, Step, code, rule


@rule("action/short-commit", Severity.ERROR)
def check(step: Step, facts: Facts) -> Iterator[Finding]:
    uses = step.uses
    if uses is None or not is_short_commit(uses):
        return
    full = next((each.commit for each in releases(uses.name).values() if each.commit.startswith(uses.ref)), None)
    edit = replace_ref(uses, full) if full else None
    yield Finding(
        f"{code(uses.ref)} is a shortened commit id, which GitHub does not resolve, so the job fails as it starts",
        uses.text.span,
        help=f"write {code(full)}" if full else "write all 40 digits of the commit",
        fix=Fix.unsafe("write the full commit id", edit),
    )
