"""Scripts run in `cmd` or in a custom interpreter.

`cmd` has no grammar that a tool can check, does not stop at a failed command and cannot quote safely. For both, wflint
can say little about what a script does with secrets and untrusted text.

```yaml bad
runs-on: windows-latest
steps:
  - run: build.bat
    shell: cmd  # note: cmd
```
```yaml good
runs-on: windows-latest
steps:
  - run: ./build.bat
    shell: pwsh
```
"""

from collections.abc import Iterator

from wflint.api import Facts, Finding, Severity, StepRun, code, has_script, rule


@rule("style/unchecked-shell", Severity.NOTE, only=has_script, strict=True)
def check(run: StepRun, facts: Facts) -> Iterator[Finding]:
    setting = run.step.shell_setting
    shell = run.shell if setting else None
    if setting and shell and not (shell.is_posix or shell.is_powershell or shell.name.startswith("python")):
        message = f"scripts in {code(shell.name)} cannot be checked"
        yield Finding(message, setting.span, help="use `bash`, `pwsh` or `python`, or move the script into a file")
