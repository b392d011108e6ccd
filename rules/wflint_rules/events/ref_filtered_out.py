"""An `if` waits for a branch or tag that no trigger lets through.

`branches` without `tags` stops all tag pushes, and the ref of a pull request is `refs/pull/N/merge`, never a branch. It
is a warning if the `if` can then never hold, and otherwise a note. A workflow that can be called or started by hand
may run on any ref, and is left alone.

```yaml bad
on:
  push:
    branches: [main]
steps:
  - if: startsWith(github.ref, 'refs/tags/')  # finding: startsWith(github.ref, 'refs/tags/')
    run: make
```
```yaml good
on:
  push:
    branches: [main]
    tags: ['v*']
steps:
  - if: startsWith(github.ref, 'refs/tags/')
    run: make
```
"""

from collections.abc import Iterator

from wflint.analysis.conditions.outcomes import (
    is_commented_out,
    is_dead,
    never_matches,
    self_started,
    under_each_trigger,
)
from wflint.analysis.conditions.parts import tests
from wflint.api import Facts, Finding, Severity, Workflow, listing, rule

_REFS = ("github.ref", "github.ref_name", "github.ref_type")


@rule("events/ref-filtered-out", Severity.WARNING, yields_to=("condition/malformed-ref", "condition/impossible-value"))
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    for part, test in tests(facts, workflow):
        if test.subject.name not in _REFS or not part.report.text.is_condition or not self_started(part):
            continue
        if test.operator == "!=" or not never_matches(test, under_each_trigger(facts, workflow, part)):
            continue
        assert workflow.on is not None
        refs = [value.display for value in under_each_trigger(facts, workflow, part.at(test.subject.node))]
        is_serious = is_dead(facts, part) and not is_commented_out(
            workflow.node, "on", str(test.value).split("/")[-1] or "tags"
        )
        yield Finding(
            f"{part.quoted} never holds: the triggers give only {listing(refs, 'or')}",
            part.span,
            help="add the branch or tag to the filters under `on`, or test a ref that they let through",
            related=[workflow.on.span.label("the triggers")],
            severity=None if is_serious else Severity.NOTE,
        )
