"""A script downloads a file with certificate checks turned off.

Anyone on the network path can then replace the file, and with it what the job builds or runs. Probes whose answer is
thrown away, and requests to the machine itself, are left alone.

```yaml bad
- run: curl -fsSL --insecure https://example.com/install.sh | sh  # finding: --insecure
```
```yaml good
- run: curl -fsSL --cacert company.pem -o tool.tgz https://example.com/tool.tgz
```
"""

from collections.abc import Iterator

from wflint.analysis.scripts.commands import unverified_downloads
from wflint.api import (
    Facts,
    Finding,
    Severity,
    Step,
    code,
    has_script,
    rule,
)


@rule("shell/insecure-download", Severity.WARNING, only=has_script, security=True)
def check(step: Step, facts: Facts) -> Iterator[Finding]:
    for mark in unverified_downloads(step):
        assert step.run is not None
        if not any(checker in step.run.text for checker in ("sha256sum", "sha512sum", "shasum", "--verify")):
            yield Finding(
                f"{code(mark.what)} does not check the server's certificate, so the download can be swapped",
                step.run.span_of(mark),
                help="remove the option, and pass your own authority's certificate if the server needs it",
            )
