"""Small workflows with one known mistake, for tests that are about something other than the rules."""

RULE = "needs/unknown-job"

CLEAN = """\
on: workflow_dispatch
permissions: {}
jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: make
  test:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: make test
"""
BROKEN = CLEAN.replace("needs: build", "needs: biuld")  # on line 10, from column 12

CALLEE = """\
on:
  workflow_call:
    inputs:
      device: {type: string}
jobs:
  train:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: make train
        env:
          DEVICE: ${{ inputs.device }}
"""
CALLER = """\
on: workflow_dispatch
permissions: {}
jobs:
  call:
    uses: ./.github/workflows/train.yml
    with:
      device: cpu
"""


def repository(folder, text=BROKEN, **others):
    """`others` are further files under `.github`, with `__` for `/` and `.yml` left off."""
    files = {"workflows__ci": text, **others}
    for name, content in files.items():
        path = folder / ".github" / f"{name.replace('__', '/')}.yml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
