"""A job's timeout is longer than the config allows on its class of runner.

`timeouts` in the config gives a maximum for `accelerator`, `self-hosted` (any other runner that is no hosted image)
and `hosted`. Values are followed through the matrix, inputs and callers. A job with no timeout is reported by
`timeout/missing`.

With `require-provable-timeouts`, a timeout that cannot be shown to be within the maximum is reported too, such as one
from `vars`, an output or a free input, and a runner that is unknown gets the lowest maximum. A clamp is proof:
`${{ fromJSON(vars.LIMIT) <= 90 && fromJSON(vars.LIMIT) || 90 }}`. What a reusable workflow leaves to its callers is
judged at each caller.

```yaml bad
runs-on: linux-h100-8gpu
timeout-minutes: 240  # warning: 240
# file: .github/wflint.yml
timeouts: {accelerator: 90}
```
```yaml good
runs-on: ubuntu-latest
timeout-minutes: 240
# file: .github/wflint.yml
timeouts: {accelerator: 90}
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, JobRun, Severity, Timeout, code, in_words, rule


@rule("timeout/over-configured-maximum", Severity.WARNING, only=lambda job: job.timeout)
def check(run: JobRun, facts: Facts) -> Iterator[Finding]:
    if not facts.settings.timeouts or run.runner.asked_at is None:
        return
    timeout = Timeout.of_job(run)
    needs_proof = facts.settings.requires_provable_timeouts
    for runner in run.runner.possible:
        maximum = facts.settings.timeout_cap(runner.category)
        if maximum is None or (not runner.category and Timeout.is_up_to_caller(run, *runner.labels, runner.group)):
            continue
        kind = runner.category or min(facts.settings.timeouts, key=facts.settings.timeouts.__getitem__)
        allowed = f"the config allows {kind} runners {in_words(maximum)}"
        counted = runner.span.label(f"counts as {kind}" if runner.category else f"is unknown, so may count as {kind}")
        # A runner and a timeout that both vary may vary together.
        is_paired = timeout.asked is None and runner.category != run.runner.category
        too_long = [] if is_paired else [each for each in timeout.choices if each > maximum]
        for minutes in too_long:
            yield Finding(
                f"job {code(run.job.id)} may run for {in_words(minutes)}, but {allowed}",
                timeout.place_of(minutes),
                help=f"lower it to {maximum}, or raise `timeouts.{kind}` in the config",
                related=[counted, *timeout.use_of(minutes)],
            )
        is_unproven = needs_proof and not too_long and timeout.bound > maximum
        if is_unproven and timeout.text and not Timeout.is_up_to_caller(run, timeout.value):
            yield Finding(
                f"nothing shows that the timeout of job {code(run.job.id)} stays within its limit: {allowed}",
                timeout.text.span,
                help=f"write a number, or clamp it as in `${{{{ x <= {maximum} && x || {maximum} }}}}`",
                related=[counted],
            )
