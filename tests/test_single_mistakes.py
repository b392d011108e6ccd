"""One slip in a sound workflow gives one finding, with nothing that follows from it in any area."""

import pytest

from harness import lint_example

SOUND = """\
# file: .github/workflows/ci.yml
name: Release
on:
  pull_request:
  workflow_call:
    inputs:
      channel: {type: string, default: stable}
permissions:
  contents: read
jobs:
  prepare:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      version: ${{ steps.describe.outputs.version }}
      again: ${{ steps.describe.outputs.version }}
    steps:
      - id: describe
        run: echo "version=$(date +%F)" >> "$GITHUB_OUTPUT"
  build:
    needs: prepare
    strategy:
      matrix:
        image: [ubuntu-latest, macos-latest]
        flavour: [debug, release]
    runs-on: ${{ matrix.image }}
    timeout-minutes: 5
    steps:
      - if: github.event_name == 'pull_request'
        env:
          VERSION: ${{ needs.prepare.outputs.version }}
          AGAIN: ${{ needs.prepare.outputs.again }}
          CHANNEL: ${{ inputs.channel }}
          FLAVOUR: ${{ matrix.flavour }}
          FOLDER: out/${{ matrix.flavour }}/${{ inputs.channel }}
        run: echo "$VERSION $AGAIN $CHANNEL $FLAVOUR $FOLDER"
"""

SLIPS = [
    ("jobs:", "job:", "syntax/unknown-key"),
    ("permissions:", "permission:", "syntax/unknown-key"),
    ("    inputs:", "    input:", "syntax/unknown-key"),
    ("    outputs:", "    output:", "syntax/unknown-key"),
    ("needs: ", "need: ", "syntax/unknown-key"),
    ("strategy:", "stratgy:", "syntax/unknown-key"),
    ("matrix:\n", "matirx:\n", "syntax/unknown-key"),
    ("id: ", "idd: ", "syntax/unknown-key"),
    ("  pull_request:", "  pull-request:", "events/unknown-event"),
    ("workflow_call:", "workflow_cal:", "events/unknown-event"),
    (SOUND[SOUND.index("on:") : SOUND.index("permissions:")], "", "syntax/missing-key"),
    ("needs: prepare", "needs: perpare", "needs/unknown-job"),
    ("    needs: prepare\n", "", "needs/not-needed"),
    ("id: describe", "id: descibe", "expression/unknown-step"),
    ("channel: {", "chanel: {", "expression/undeclared-input"),
    ("flavour: [", "flavor: [", "matrix/unknown-key"),
    ("inputs.channel", "input.channel", "expression/unknown-context"),
    ("matrix.image }}", "matrix.image }", "expression/invalid-syntax"),
]


def test_the_workflow_is_sound(tmp_path):
    assert not lint_example(tmp_path, SOUND)


@pytest.mark.parametrize(("right", "wrong", "rule"), SLIPS)
def test_a_slip_gives_one_finding(tmp_path, right, wrong, rule):
    found = lint_example(tmp_path, SOUND.replace(right, wrong, 1))
    assert [each.rule for each in found] == [rule]
