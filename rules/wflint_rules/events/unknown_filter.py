"""An event is given a filter or setting that it does not take.

GitHub ignores it, so the workflow starts more often than it reads: `branch:` under `push` runs on every branch, and
`branches:` does not restrict `workflow_dispatch` or `release`. An event that is indented under another never fires.

```yaml bad
on:
  push:
    branch: main  # finding: branch
```
```yaml good
on:
  push:
    branches: main
```
"""

from collections.abc import Iterator

from wflint.analysis.settings import accept_hint
from wflint.analysis.structure.triggers import filtered_triggers, known_events
from wflint.api import Facts, Finding, Fix, Severity, Workflow, code, listing, nearest, rule
from wflint.source.edits import replace_text
from wflint.source.nodes import entries


@rule("events/unknown-filter", Severity.WARNING)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    events = known_events()
    for trigger, syntax in filtered_triggers(workflow):
        for key, _, _ in entries(trigger.node):
            name, guess = key.text, None
            if name in syntax.keys or facts.settings.accepts(name):
                continue
            takes = f"it takes {listing(syntax.keys, limit=10) or 'no settings'}"
            if name in events:
                help = f"it is an event of its own: line it up with {code(trigger.name)}"
            elif name == "types" or any(name in event["filters"] for event in events.values()):
                help = f"remove it, or test this in a job's `if`; {takes}"
            else:
                guess = nearest(name, [each for each in syntax.keys if trigger.node.entry(each) is None])
                help = f"did you mean {code(guess)}?" if guess else f"{takes}; {accept_hint(name)}"
            yield Finding(
                f"{code(trigger.name)} does not take {code(name)}, so GitHub ignores it",
                key.span,
                help,
                fix=Fix.unsafe(f"write {code(guess)}", replace_text(key, guess)) if guess else None,
            )
