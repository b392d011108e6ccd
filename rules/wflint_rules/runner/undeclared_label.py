"""A label or group is not among the `runners` of the config.

Without that key any custom label may exist, and this rule is silent. With it, the list is taken as complete. Hosted
images, the default labels of self-hosted runners, the settings that RunsOn and CodeBuild take as labels, and the
labels of `.github/actionlint.yaml` need no entry.

With `only-listed-runners` they all need one, so that no job can pick a dearer hosted image. Only default labels such
as `linux` are still free, beside a listed label or group. A label that is unknown, as from `vars` or a free input, is
reported too, unless a glob covers all that it can be, as `gpu-*` does `gpu-${{ vars.SIZE }}`.

```yaml bad
runs-on: [self-hosted, linux, gpu-a10O]  # warning: gpu-a10O => `gpu-a100`
# file: .github/wflint.yml
runners:
  gpu-a100: {accelerator: nvidia, count: 1}
```
```yaml good
runs-on: [self-hosted, linux, gpu-a100]
# file: .github/wflint.yml
runners:
  gpu-a100: {accelerator: nvidia, count: 1}
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Job, RunnerLabel, Severity, code, listing, nearest, rule


# Not called with each `RunnerLabel`, which leaves out the jobs that name a hosted image.
@rule("runner/undeclared-label", Severity.WARNING, only=lambda job: job.runs_on and not job.uses)
def check(job: Job, facts: Facts) -> Iterator[Finding]:
    settings = facts.settings
    if not (settings.only_listed_runners or (settings.runners and RunnerLabel.only(job))):
        return
    if settings.only_listed_runners:
        for span in (each for _, spans in facts.ask_job(job, RunnerLabel.unproven) for each in spans):
            yield Finding(
                f"the config allows only the runners that it lists, and nothing shows that job {code(job.id)} gets one",
                span,
                help="write the label out, or choose among listed ones, as in `${{ vars.BIG && 'large' || 'small' }}`",
            )
    for label in (each for _, labels in facts.ask_job(job, RunnerLabel.each) for each in labels if each.is_undeclared):
        named = f"runner {'group' if label.is_group else 'label'} {code(label.text)}"
        # A hosted image that is close to a listed one is another machine, and no slip.
        plain = () if label.runner.image else (glob for glob in settings.runners if set(glob).isdisjoint("*?["))
        guess = nearest(label.name, plain)
        if settings.only_listed_runners:
            message = f"the config allows only the runners that it lists, and not the {named}"
            help = f"use {listing(settings.runners, 'or') or 'another'}, or add it to `runners` in the config"
        else:
            message = f"the config declares no {named}, so the job may never start"
            help = "correct it, or add it to `runners` in the config"
        yield Finding(
            message,
            label.span,
            help=f"did you mean {code(guess)}?" if guess else help,
            related=label.related,
            fix=label.replace(guess),
        )
