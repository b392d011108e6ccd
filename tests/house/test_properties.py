"""Each property's value, as a message prints it."""

import pytest

from house_rules import findings
from wflint.engine.house.properties import PROPERTIES

WORKFLOW = """\
name: CI
run-name: Try
on:
  pull_request_target: {branches: [main]}
permissions: {contents: read}
concurrency: one
defaults: {run: {shell: bash, working-directory: src}}
env: {LEVEL: top, SHARED: "${{ secrets.SHARED }}"}
jobs:
  first:
    runs-on: ubuntu-latest
    steps: [{run: "true"}]
  it:
    name: On ${{ matrix.os }}
    needs: first
    if: contains(github.event.pull_request.labels.*.name, 'go')
    strategy: {matrix: {os: [linux]}, max-parallel: 2}
    runs-on: {group: farm, labels: [self-hosted, "${{ matrix.os }}-a100-4gpu"]}
    timeout-minutes: 45
    permissions: {contents: read, id-token: write}
    environment: {name: prod}
    concurrency: {group: two, cancel-in-progress: true}
    container: {image: "alpine:3", options: --gpus all, volumes: ["a:/a"]}
    services: {db: {image: "postgres:17"}}
    defaults: {run: {shell: sh}}
    env: {LEVEL: job}
    outputs: {kind: wheel}
    steps:
      - id: get
        name: Get ${{ matrix.os }}
        if: always()
        uses: Actions/checkout@v5
        timeout-minutes: 3
        continue-on-error: true
        with: {token: "${{ secrets.PAT }}", persist-credentials: "false"}
      - id: work
        env: {FLAGS: -q --pre}
        run: |
          OWN=1 sudo /usr/bin/pip3 install $FLAGS --index-url=https://example.com numpy
          python3 ci/check.py --mode fast
          docker run --rm debian:12 true
  call:
    uses: other/repo/.github/workflows/x.yml@v1
    with: {size: 3}
    secrets: inherit
# file: .github/other.txt
"""
JOB, CALL, GET, WORK = "job.id == 'it'", "job.id == 'call'", "step.id == 'get'", "step.id == 'work'"
PIP, PYTHON = "command.program == 'pip'", "command.program == 'python'"
VALUES = {
    ("workflow", "true"): {
        "workflow.name": "CI",
        "workflow.run-name": "Try",
        "workflow.path": ".github/workflows/ci.yml",
        "workflow.events": "pull_request_target",
        "workflow.on.pull_request_target.branches": "main",
        "workflow.permissions.contents": "read",
        "workflow.concurrency.group": "one",
        "workflow.concurrency.cancel-in-progress": "false",
        "workflow.defaults.run.shell": "bash",
        "workflow.env": "LEVEL, SHARED",
        "workflow.env.SHARED": "?",
        "workflow.jobs": "first, it, call",
        "workflow.jobs.*.needs.*": "first",
    },
    ("job", JOB): {
        "job.id": "it",
        "job.name": "On linux",
        "job.if": "contains(github.event.pull_request.labels.*.name, 'go')",
        "job.needs": "first",
        "job.runs-on": "self-hosted, linux-a100-4gpu",
        "job.labels[1]": "linux-a100-4gpu",
        "job.runs-on.group": "farm",
        "job.runs-on.labels[0]": "self-hosted",
        "job.container.volumes": "a:/a",
        "job.container.credentials": "",
        "job.hosted": "false",
        "runner.environment": "self-hosted",
        "job.accelerator": "nvidia",
        "job.accelerator-model": "A100",
        "job.accelerator-count": "4",
        "job.cost-per-hour": "?",
        "job.timeout-minutes": "45",
        "job.continue-on-error": "false",
        "job.permissions.id-token": "write",
        "job.permissions.issues": "none",
        "job.write-scopes": "id-token",
        "job.secrets": "SHARED, PAT",
        "job.reached-by-forks": "true",
        "job.privileged": "true",
        "job.behind-label": "true",
        "job.gates": "label, environment",
        "job.environment": "prod",
        "job.environment.name": "prod",
        "job.container": "alpine:3",
        "job.container.image": "alpine:3",
        "job.container.options": "--gpus all",
        "job.services.db.image": "postgres:17",
        "job.images": "alpine:3, postgres:17, debian:12",
        "job.concurrency.cancel-in-progress": "true",
        "job.strategy.max-parallel": "2",
        "job.strategy.fail-fast": "true",
        "job.legs": "1",
        "job.defaults.run.shell": "sh",
        "job.env.LEVEL": "job",
        "job.outputs.kind": "wheel",
        "job.steps.*.id": "get, work",
        "job.steps[0].with.token": "?",
        "job.commands.*.program": "sudo, pip, python, docker, true",
        "job.effects": "checkout, install, run-container",
        "matrix.os": "linux",
        "github.event_name": "pull_request_target",
    },
    ("job", "job.id == 'first'"): {
        "job.runs-on": "ubuntu-latest",
        "job.timeout-minutes": "360",
        "job.accelerator": "",
        "job.behind-label": "false",
        "job.permissions.contents": "read",
        "runner.os": "Linux",
    },
    ("job", CALL): {
        "job.owner": "other",
        "job.ref": "v1",
        "job.pinned": "false",
        "job.uses": "other/repo/.github/workflows/x.yml@v1",
        "job.with.size": "3",
        "job.secrets": "*",
    },
    ("step", GET): {
        "step.id": "get",
        "step.name": "Get linux",
        "step.if": "always()",
        "step.uses": "Actions/checkout@v5",
        "step.action": "Actions/checkout",
        "step.owner": "actions",
        "step.ref": "v5",
        "step.pinned": "false",
        "step.with": "token, persist-credentials",
        "step.with.persist-credentials": "false",
        "step.timeout-minutes": "3",
        "step.continue-on-error": "true",
        "step.secrets": "PAT, SHARED",
        "step.reached-by-forks": "true",
        "step.behind-label": "true",
        "step.effects": "checkout",
    },
    ("step", WORK): {
        "contains(step.run, '$FLAGS')": "true",
        "step.shell": "sh",
        "step.working-directory": "src",
        "step.env.LEVEL": "job",
        "step.timeout-minutes": "45",
        "step.images": "debian:12",
        "step.commands[1].subcommand": "install",
        "step.earlier.*.id": "get",
    },
    ("command", PIP): {
        "command.program": "pip",
        "command.subcommand": "install",
        "command.args": "install, -q, --pre, --index-url=https://example.com, numpy",
        "command.operands": "install, numpy",
        "command.options": "--index-url, -q, --pre",
        "command.option['--index-url']": "https://example.com",
        "command.line": "pip install -q --pre --index-url=https://example.com numpy",
        "command.launchers": "sudo",
        "command.piped-from": "",
        "command.env.OWN": "1",
        "command.effects": "install",
        "command.file": ".github/workflows/ci.yml",
    },
    ("command", PYTHON): {
        "command.script": "ci/check.py",
        "command.option['--mode']": "fast",
        "command.options": "--mode",
    },
    ("command", "command.program == 'docker'"): {"command.image": "debian:12"},
}


@pytest.mark.parametrize(("kind", "where"), VALUES)
def test_values(tmp_path, kind, where):
    wanted = VALUES[kind, where]
    message = "|".join("${{ " + name + " }}" for name in wanted)
    (found,) = findings(tmp_path, WORKFLOW, kind, False, where=where, message=message)
    assert dict(zip(wanted, found.message.split("|"), strict=True)) == wanted


def test_every_property_has_a_case():
    read = " ".join(name for wanted in VALUES.values() for name in wanted)
    assert [name for name in PROPERTIES if name not in read] == []


@pytest.mark.parametrize("kind", ["workflow", "job", "step", "command"])
def test_no_property_fails_on_broken_files(tmp_path, kind):
    text = """\
on: {workflow_call: null, push: [1], schedule: 3}
permissions: 3
concurrency: [1]
env: ${{ fromJSON(vars.E) }}
jobs:
  empty:
  odd:
    runs-on: {labels: {a: b}}
    strategy: ${{ fromJSON(vars.S) }}
    container: ${{ fromJSON(vars.C) }}
    services: {a: null}
    environment: [1]
    permissions: {nothing: write}
    timeout-minutes: soon
    steps:
      - {}
      - {uses: "${{ x", with: "${{ vars.W }}", env: 3}
      - run: 'A=1; $X "$@"; docker run; docker pull; if'
      - {run: "print(1)", shell: python}
      - {run: "Get-Item -Path $x | % { $_ }", shell: pwsh}
      - uses: ./act
# file: act/action.yml
runs: {using: composite, steps: [{run: "docker run $I", shell: bash}, {uses: "docker://x"}]}
"""
    kinds = ["workflow", "job", "step", "command"]
    names = [name for name in PROPERTIES if name.partition(".")[0] in kinds[: kinds.index(kind) + 1]]
    names += [f"{name}.*" for name in names if PROPERTIES[name].type == "mapping"]
    assert findings(tmp_path, text, kind, False, message=" ".join("${{ " + name + " }}" for name in names))
