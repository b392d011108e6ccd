"""No script makes a rule of `shell` or `env` raise, under any shell."""

import json
import random

import pytest

from harness import lint_example

TOKENS = r"""
echo export cd source gh pr jq pytest tee bash -c set -e [ ] [[ ]] = == A=1 A $A ${A} $( ) ( { } " ' ` \ # | && ||
$GITHUB_ENV GITHUB_ENV $env:A %A% ${{env.A}} ${{matrix.a}} ::set-output ::add-path:: --flag uses: a<<E E
; > >> $GITHUB_OUTPUT if then fi Write-Host "" é
"""
PIECES = [*TOKENS.split(), "\n", "\n", "\n  ", "\\\n"]


@pytest.mark.parametrize("shell", ["bash", "sh", "bash {0}", "pwsh", "cmd", "python"])
def test_no_script_raises(shell, tmp_path):
    generator = random.Random(shell)
    scripts = (
        "".join(
            piece + generator.choice(["", " ", " "]) for piece in generator.choices(PIECES, k=generator.randint(1, 8))
        )
        for _ in range(400)
    )
    steps = "".join(f"  - {json.dumps({'run': script, 'shell': shell})}\n" for script in scripts)
    job = f"strategy: {{matrix: {{a: [b, c]}}}}\nsteps:\n{steps}"
    assert lint_example(tmp_path, job, select=["shell", "env"], shellcheck=True, pyflakes=True, cache=False)
