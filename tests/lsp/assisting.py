"""Hover and completion at the `CURSOR` of an example, which is laid out as `harness` describes."""

from harness import lay
from lsp.client import CURSOR
from wflint.api import Facts
from wflint.engine.linting import Options, open_target
from wflint.engine.targets import Target
from wflint.errors import UsageError
from wflint.lsp.completion import complete
from wflint.lsp.hover import hover
from wflint.project.repository import Repository
from wflint.project.settings import Settings

ACTION = "# file: .github/actions/setup/action.yml\n"
AROUND = f"""\
{ACTION}name: Set up
inputs:
  cuda: {{description: The toolkit, default: '12.4'}}
  Token: {{required: true}}
  fast: {{default: 'true'}}
outputs:
  Prefix: {{value: /opt}}
runs:
  using: composite
  steps:
    - run: echo "FROM_ACTION=1" >> "$GITHUB_ENV"
      shell: bash
# file: .github/workflows/called.yml
name: Called
on:
  workflow_call:
    inputs:
      size: {{type: number}}
      dry: {{type: boolean, required: true}}
    secrets:
      key:
    outputs:
      digest: {{value: x}}
jobs:
  inner:
    runs-on: [self-hosted, linux.g5.4xlarge.nvidia.gpu]
    steps:
      - run: echo ${{{{ secrets.KEY }}}} ${{{{ vars.REGION }}}}
# file: .github/workflows/other.yml
name: 'Nightly: all'
on: push
jobs:
  a:
    runs-on: {{group: big}}
    steps:
      - uses: actions/cache@v4
# file: ci/version.sh
echo "from-script=1" >> "$GITHUB_OUTPUT"
"""
JOBS = """\
on: pull_request
env: {TOP: 1}
jobs:
  Prepare:
    runs-on: ubuntu-latest
    outputs: {Tag: x}
    steps: [run: a]
  call:
    uses: ./.github/workflows/called.yml
  unrelated:
    runs-on: ubuntu-latest
    strategy: {matrix: {other: [1]}}
    steps: [{id: elsewhere, run: a}]
  last:
    needs: test
    runs-on: ubuntu-latest
    steps: [run: a]
  test:
    needs: [Prepare, call]
    runs-on: ubuntu-latest
    env: {OF_JOB: 1}
    strategy:
      matrix:
        OS: [linux, mac]
        cfg: [{name: a, gpus: 1}]
        include: [{extra: 1}]
    steps:
      - uses: actions/checkout@v4
      - id: Version
        run: |
          echo "number=1" >> "$GITHUB_OUTPUT"
          echo "EARLY=1" >> "$GITHUB_ENV"
          bash ci/version.sh
      - id: setup
        uses: ./.github/actions/setup
      - id: cache
        uses: actions/cache@v4
      - id: server
        background: true
        run: serve
      - id: here
        env: {OF_STEP: 1}
        HERE
      - id: later
        run: echo "LATE=1" >> "$GITHUB_ENV"
"""


def in_step(line):
    return JOBS.replace("HERE", line) + AROUND


def at_cursor(folder, example):
    """The facts, the file that has the cursor, and its offset."""
    lay(folder, example)
    path = next(each for each in folder.rglob("*.y*ml") if CURSOR in each.read_text(encoding="utf-8"))
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(CURSOR, ""), encoding="utf-8", newline="")
    try:
        facts, _ = open_target(Target(folder, False), Options())
    except UsageError:
        facts = Facts(Repository(folder), Settings({}))
    return facts, path, text.index(CURSOR)


def completions(folder, example):
    return complete(*at_cursor(folder, example))


def hovered(folder, example):
    found = hover(*at_cursor(folder, example))
    return found and found[0]
