"""A step writes with the token on an event that forks can start.

On `pull_request` and the review events, a fork's run gets a read-only token and no OIDC token, whatever `permissions`
says. The workflow works for the maintainers' own branches and fails for everyone else. A step that tests where the pull
request comes from, or that is allowed to fail, is left alone, and so is a trigger whose `paths` are all in `.github`.
Work after a merge is mostly for the maintainers' own release pull requests, so that is a note, as is an action that
only logs the refusal and leaves its work undone.

```yaml bad
on: pull_request  # warning: pull_request
permissions: {pull-requests: write}
steps:
  - uses: actions/labeler@v7
```
```yaml good
on: pull_request
permissions: {pull-requests: write}
steps:
  - uses: actions/labeler@v7
    if: github.event.pull_request.head.repo.full_name == github.repository
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, TokenNeed, Workflow, code, rule


@rule("permissions/write-from-fork", Severity.WARNING)
def check(workflow: Workflow, facts: Facts) -> Iterator[Finding]:
    for trigger, refused in TokenNeed.refused_to_forks(workflow, facts):
        first = min((need.use for need in refused), key=lambda use: use.only_warns)
        outcome = "passes without doing so" if first.only_warns else "fails"
        is_minor = all(need.use.only_warns or need.follows_merge(facts) for need in refused)
        yield Finding(
            f"on {code(trigger.name)} a fork's token is read-only, but job {code(first.run.job_run.job.id)} "
            f"{first.reason}, which {outcome} for pull requests from forks",
            trigger.span,
            help="skip the step unless `github.event.pull_request.head.repo.full_name == github.repository`, "
            "or do the write in a `workflow_run` workflow that runs none of the fork's code",
            related=[need.label for need in refused],
            severity=Severity.NOTE if is_minor else None,
        )
