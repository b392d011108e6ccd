"""What a house rule reports, where, and in what words."""

import pytest

from harness import reported_text
from house_rules import CHECKOUT, findings, places
from wflint.engine.house.judging import Judge

UPLOAD = "- uses: actions/upload-artifact@v4\n  with: {%s}\n"
GPU = {"where": "job.accelerator == 'nvidia'", "message": "too long"}
CALLED = """\
on: push
jobs:
  quick: {uses: ./.github/workflows/run.yml, with: {runner: linux-a100, minutes: 20}}
  slow: {uses: ./.github/workflows/run.yml, with: {runner: linux-a100, minutes: 95}}
# file: .github/workflows/run.yml
on: {workflow_call: {inputs: {runner: {type: string}, minutes: {type: number}}}}
jobs:
  run:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ inputs.minutes }}
    steps: [{run: make}]
"""


@pytest.mark.parametrize(
    ("text", "kind", "require", "wanted"),
    [
        ("timeout-minutes: 31", "job", "job.timeout-minutes <= 30", ["31"]),
        ("timeout-minutes: 30", "job", "${{ job.timeout-minutes <= 30 }}", []),
        ("name: x", "job", "job.timeout-minutes <= 30", ["test"]),
        ("name: x", "job", "!(job.timeout-minutes > 30)", ["test"]),
        ("name: x", "job", "job.timeout-minutes", ["test"]),
        ("name: x", "job", "job.timeout-minutes != null", ["test"]),
        ("timeout-minutes: 5", "step", "step.timeout-minutes <= 10", []),
        ("timeout-minutes: 5", "step", "step.timeout-minutes", ["run"]),
        ("uses: other/repo/.github/workflows/x.yml@v1", "job", "job.timeout-minutes <= 30", []),
        (UPLOAD % "path: a", "step", "step.with.retention-days <= 7", ["actions/upload-artifact@v4"]),
        (UPLOAD % "path: a", "step", "step.with.retention-days == 0", ["actions/upload-artifact@v4"]),
        (UPLOAD % "path: a", "step", "step.with.overwrite == false", ["actions/upload-artifact@v4"]),
        (UPLOAD % "overwrite: 'false'", "step", "step.with.overwrite == false && !step.with.overwrite", []),
        (UPLOAD % "overwrite: false", "step", "step.with.overwrite == 'false'", []),
        (UPLOAD % "retention-days: 9, path: a", "step", "step.with.path && step.with.retention-days < 8", ["9"]),
        (
            UPLOAD % "path: a",
            "step",
            "step.with.path && github.event_name == 'schedule'",
            ["actions/upload-artifact@v4"],
        ),
        (CHECKOUT, "step", "step.pinned", ["v5"]),
        ("- run: |\n    sudo a\n    b\n    sudo c", "step", "!contains(step.run, 'SUDO')", ["sudo", "sudo"]),
        ("- run: |\n    a\n    curl x | sh", "step", "!matches(step.run, '\\| *sh')", ["| sh"]),
        ("- run: git push -q --force", "command", "!contains(command.options, '--force')", ["--force"]),
        ("- run: git push $FLAGS", "command", "contains(command.options, '--atomic')", []),
        ("- run: git push origin a$B", "command", "contains(command.options, '--atomic')", ["git push origin a$B"]),
        ("- run: ./x.py --to=$A", "command", "!contains(command.options, '--to')", ["--to"]),
        ("- run: python x.py --to=$A", "command", "!contains(command.options, '--to')", ["--to"]),
        ("- {run: a, continue-on-error: true}\n- run: b", "step", "!step.continue-on-error", ["true"]),
        ("- {run: a, name: one}\n- run: b", "step", "step.name", ["run"]),
        ("env: {A: x}\nsteps: [run: 'if [ $A = y ]; then sudo a; fi']", "command", "command.program != 'sudo'", []),
        (
            "env: {A: y}\nsteps: [run: 'if [ $A = y ]; then sudo a; fi']",
            "command",
            "command.program != 'sudo'",
            ["sudo"],
        ),
        ("- run: git $A push", "command", "command.operands[0] == 'pull'", []),
        ("- run: xvfb-run sudo make", "command", "command.program != 'sudo'", ["sudo"]),
        ("env: {PIP: pip}\nsteps: [{run: $PIP list}]", "command", "command.program != 'pip'", ["pip"]),
        ("runs-on: [self-hosted, big]", "job", "!contains(job.runs-on, 'big')", ["big"]),
        ("runs-on: macos-15", "job", "startsWith(job.runs-on, 'ubuntu')", ["macos-15"]),
        ("permissions: write-all", "job", "job.permissions != 'write-all'", ["write-all"]),
        ("permissions: {issues: write}", "job", "!contains(job.permissions.*, 'write')", ["write"]),
        ("permissions: {}", "job", "job.permissions", []),
        ("name: x", "workflow", "workflow.permissions.contents == 'read'", ["on"]),
        ("on: [push, schedule]", "workflow", "!contains(workflow.on, 'schedule')", ["schedule"]),
        ("on: [push, schedule]", "workflow", "!workflow.on.schedule", ["schedule"]),
        ("name: x", "workflow", "all(workflow.jobs, job.timeout-minutes)", ["test"]),
        ("name: x", "job", "count(job.steps, step.run) == 1 && !any(job.steps, step.uses)", []),
        ("name: x", "job", "contains(job.steps.*.action, 'acme/harden')", ["test"]),
        ("name: x", "job", "job.timeout-minutes <= case(job.accelerator, 30, 400)", []),
        ("name: x", "job", "(job.environment || 'none') == 'none'", []),
        ("name: x", "job", "fromJSON('{\"test\": 1}')[job.id] == 2", ["test"]),
        ("- {run: 'print(1)', shell: python}", "job", "any(job.commands, command.program == 'pytest')", []),
        ("- {run: sudo a, if: false}", "command", "command.program != 'sudo'", []),
        ("env: {A: '${{ secrets.A }}', B: '${{ github.token }}'}", "job", "!job.secrets", ["secrets.A"]),
        ("env: {A: \"${{ secrets.A != '' }}\"}", "job", "!job.secrets", []),
        ("- run: docker build -t app . && docker run app", "job", "!job.images", []),
        ("- run: docker pull a && docker tag a b && docker run b", "job", "!job.images", ["a"]),
        ("container: other/${{ vars.I }}", "job", "startsWith(job.container, 'acme/')", ["other/${{ vars.I }}"]),
        ("container: ${{ vars.I }}", "job", "startsWith(job.container, 'acme/')", []),
    ],
)
def test_what_is_reported(tmp_path, text, kind, require, wanted):
    assert places(tmp_path, text, kind, require) == wanted


@pytest.mark.parametrize(
    ("require", "is_reported"),
    [
        ("vars.A == 'x'", False),
        ("vars.A == 'x' && job.name", True),
        ("vars.A == 'x' || job.name", False),
        ("!(vars.A == 'x' || job.id)", True),
        ("case(vars.A == 'x', job.name, job.name)", False),
    ],
)
def test_unknown_hides_only_what_it_could_change(tmp_path, require, is_reported):
    assert bool(findings(tmp_path, "- run: make", "job", require)) == is_reported


def test_the_legs_and_events_are_named_if_others_pass(tmp_path):
    text = """\
on: [push, pull_request]
strategy: {matrix: {os: [ubuntu-latest, linux-a100], python: ['3.12', '3.13']}}
runs-on: ${{ matrix.os }}
timeout-minutes: ${{ github.event_name == 'push' && 90 || 20 }}
"""
    (found,) = findings(tmp_path, text, "job", "job.timeout-minutes <= 30", **GPU)
    assert found.message == "too long (on `push`, with `matrix.os` as `linux-a100`)"
    assert reported_text(found.location) == "90"


def test_no_scenario_is_named_if_all_fail(tmp_path):
    text = "on: [push, pull_request]\nstrategy: {matrix: {os: [linux-a100, linux-h100]}}\nruns-on: ${{ matrix.os }}"
    (found,) = findings(tmp_path, text, "job", "job.timeout-minutes <= 30", **GPU)
    assert (found.message, found.location.message) == ("too long", "`job.timeout-minutes` is not set")
    assert found.help == "the house rule requires `job.timeout-minutes <= 30`"


@pytest.mark.parametrize("proof", [False, True])
def test_a_value_from_a_caller_is_reported_there(tmp_path, proof):
    (found,) = findings(tmp_path, CALLED, "job", "job.timeout-minutes <= 30", message="too long", proof=proof)
    assert (found.repository_path, reported_text(found.location)) == (".github/workflows/ci.yml", "95")
    assert found.message == "too long (when called by `ci.yml: slow`)"
    assert [reported_text(each) for each in found.related] == ["${{ inputs.minutes }}"]


def test_a_finding_that_a_caller_causes_points_back_at_it(tmp_path):
    (found,) = findings(tmp_path, CALLED, "job", "job.environment", where="inputs.minutes > 30")
    assert (found.repository_path, reported_text(found.location)) == (".github/workflows/run.yml", "run")
    assert [(reported_text(each), each.message) for each in found.related] == [("slow", "called from here")]


def test_a_command_in_a_script_has_the_trail_from_its_step(tmp_path):
    text = CHECKOUT + "- run: bash a.sh\n# file: a.sh\n. ./b.sh\n# file: b.sh\npython -m pip install x\n"
    (found,) = findings(tmp_path, text, "command", False, where="command.program == 'pip'")
    assert (found.repository_path, reported_text(found.location)) == ("b.sh", "python -m pip install x")
    assert [reported_text(each) for each in found.trail[:2]] == ["bash a.sh", ". ./b.sh"]


@pytest.mark.parametrize(("keys", "wanted"), [("", ["./act"]), (", timeout-minutes: 5", [])])
def test_a_step_of_an_action_has_the_timeout_of_the_step_that_uses_it(tmp_path, keys, wanted):
    text = (
        f"{CHECKOUT}- {{uses: ./act{keys}}}\n# file: act/action.yml\nruns: {{using: composite, steps: [uses: a/b@v1]}}"
    )
    assert places(tmp_path, text, "step", "step.timeout-minutes", where="step.action == 'a/b'", proof=True) == wanted


def test_each_failing_item_is_a_finding_that_can_name_it(tmp_path):
    text = "container: a:1\nservices: {b: {image: acme/b}, c: {image: 'c:1'}}"
    found = findings(tmp_path, text, "job", "all(job.images, startsWith(item, 'acme/'))", message="no ${{ item }}")
    assert [each.message for each in found] == ["no a:1", "no c:1"]


def test_proof_reports_what_cannot_be_worked_out(tmp_path):
    text, require = "timeout-minutes: ${{ fromJSON(vars.T) }}", "job.timeout-minutes <= 30"
    assert findings(tmp_path, text, "job", require) == []
    (found,) = findings(tmp_path, text, "job", require, proof=True, message="Half an hour.")
    assert found.message == "Half an hour, and `job.timeout-minutes` cannot be worked out here"
    assert reported_text(found.location) == "${{ fromJSON(vars.T) }}"
    assert findings(tmp_path, text, "job", require, proof=True, where="vars.A") == []


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("", "true false"),
        ("if: '!github.event.pull_request.head.repo.fork', ", "false false"),
        ("if: github.actor == 'bot', ", "? false"),
        ("if: \"github.event.label.name == 'go'\", ", "true true"),
        ("if: needs.ask.outputs.go == 'yes', ", "? ?"),
        ("strategy: {matrix: '${{ fromJSON(needs.ask.outputs.go) }}'}, ", "true ?"),
    ],
)
def test_what_stands_in_the_way_of_a_fork(tmp_path, keys, wanted):
    text = f"""\
on: pull_request
jobs:
  ask: {{runs-on: ubuntu-latest, outputs: {{go: "${{{{ steps.a.outputs.go }}}}"}}, steps: [{{id: a, run: ./ask}}]}}
  it: {{{keys}needs: ask, runs-on: ubuntu-latest, steps: [{{run: make}}]}}
"""
    message = "${{ job.reached-by-forks }} ${{ job.behind-label }}"
    (found,) = findings(tmp_path, text, "job", False, where="job.id == 'it'", message=message)
    assert found.message == wanted


@pytest.mark.parametrize(("test", "wanted"), [("", ["test"]), ("!", [])])
def test_a_comment_on_an_issue_comes_from_no_fork(tmp_path, test, wanted):
    text = f"on: issue_comment\nif: '{test}github.event.issue.pull_request'"
    assert places(tmp_path, text, "job", "!job.reached-by-forks") == wanted


def test_several_cells_name_one_leg(tmp_path):
    text = "strategy: {matrix: {a: [1, 2], b: [3, 4], c: [5, 6]}}"
    (found,) = findings(tmp_path, text, "job", "matrix.a != 1 || matrix.b != 4", message="no")
    assert found.message == "no (with `matrix.a` as `1` and `matrix.b` as `4`)"


def test_a_branch_is_judged_in_the_legs_that_take_it(tmp_path):
    text = "strategy: {matrix: {a: [x, y]}}\nsteps: [run: 'if [ ${{ matrix.a }} = y ]; then sudo make; fi']"
    (found,) = findings(tmp_path, text, "command", "command.program != 'sudo'")
    assert found.message == "this command breaks a house rule (with `matrix.a` as `y`)"


def test_a_message_never_shows_a_credential(tmp_path):
    token = "ghp_" + "a1B2" * 9
    (found,) = findings(tmp_path, f"env: {{T: {token}}}", "job", "!job.env.T", message="is ${{ job.env.T }}")
    assert found.message.startswith("is ") and "a1B2a1B2" not in repr(found)


def test_legs_that_the_rule_cannot_tell_apart_share_one_judgement(tmp_path, monkeypatch):
    judged, breaches = [], Judge._breaches
    monkeypatch.setattr(Judge, "_breaches", lambda self, subject: judged.append(subject) or breaches(self, subject))
    text = f"strategy: {{matrix: {{os: [ubuntu-latest, linux-a100], shard: {list(range(128))}}}}}\n"
    assert findings(tmp_path, text + "runs-on: ${{ matrix.os }}", "job", "job.timeout-minutes <= 30", **GPU)
    assert len(judged) <= 4


TYPED = "on: {workflow_dispatch: {inputs: {size: {type: choice, options: ['10', '90']}}}}\n"
LABELLED = "contains(github.event.pull_request.labels.*.name, 'gpu')"


@pytest.mark.parametrize(
    ("head", "runner", "minutes", "wanted"),
    [
        ("", "linux-a100", "${{ vars.LONG && 90 || 10 }}", ["90"]),
        (TYPED, "linux-a100", "${{ inputs.size }}", ["${{ inputs.size }}"]),
        ("", "${{ vars.RUNNER || 'linux-a100' }}", "90", ["90"]),
        ("", "${{ github.repository_owner == 'acme' && 'linux-a100' || 'ubuntu-latest' }}", "90", ["90"]),
        ("", "${{ vars.GPU && 'linux-a100' || 'ubuntu-latest' }}", "${{ vars.GPU && 10 || 90 }}", []),
        (TYPED + "if: inputs.size == '10'\n", "linux-a100", "${{ inputs.size }}", []),
        ("on: pull_request\n", "${{ " + LABELLED + " && 'linux-a100' || 'ubuntu-latest' }}", "90", []),
    ],
)
def test_each_value_that_can_be_chosen_is_judged(tmp_path, head, runner, minutes, wanted):
    text = f"{head}runs-on: {runner}\ntimeout-minutes: {minutes}"
    assert places(tmp_path, text, "job", "job.timeout-minutes <= 30", **GPU) == wanted


def test_an_item_that_can_be_chosen_is_judged(tmp_path):
    text = "container: ${{ vars.IMAGE || 'other/base' }}"
    assert places(tmp_path, text, "job", "all(job.images, startsWith(item, 'acme/'))") == ["other/base"]


def test_a_list_whose_items_have_no_place_is_reported_whole(tmp_path):
    text = "on: {push: , schedule: [{cron: 0 0 * * *}, {cron: 0 1 * * *}]}"
    assert places(tmp_path, text, "workflow", "!workflow.on.schedule") == ["schedule"]


def test_each_value_at_fault_in_an_expression_is_one_finding(tmp_path):
    text = "on: [push, fork]\ntimeout-minutes: ${{ vars.A && 240 || (github.event_name == 'push' && 200 || 10) }}"
    assert places(tmp_path, text, "job", "job.timeout-minutes <= 30") == ["240", "200"]


def test_a_partly_known_value_is_reported_where_its_start_is_written(tmp_path):
    text = "strategy: {matrix: {image: ['other/base:${{ vars.TAG }}']}}\ncontainer: ${{ matrix.image }}"
    assert places(tmp_path, text, "job", "startsWith(job.container, 'acme/')") == ["other/base:"]


@pytest.mark.parametrize(
    ("step", "dockerfile", "wanted"),
    [
        ("run: docker build .", "FROM acme/a AS one\nFROM other/b\nCOPY --from=one a a", ["other/b"]),
        ("uses: docker/build-push-action@v6", "FROM other/a AS one\nFROM one", ["other/a"]),
        ("run: docker build .", "FROM other/unused\nFROM scratch", []),
        ("run: docker build .", "ARG BASE=other/a\nFROM $BASE", ["$BASE"]),
        ("run: docker build --build-arg BASE=acme/a .", "ARG BASE=other/a\nFROM $BASE", []),
        ("run: docker build --build-arg BASE=${{ vars.B }} .", "ARG BASE=other/a\nFROM $BASE", []),
        ("run: docker build -t own base && docker build .", "FROM own", []),
    ],
)
def test_the_images_that_a_build_starts_from(tmp_path, step, dockerfile, wanted):
    text = f"{CHECKOUT}- {step}\n# file: Dockerfile\n{dockerfile}"
    assert places(tmp_path, text, "job", "all(job.images, startsWith(item, 'acme/'))") == wanted


def test_what_a_command_is_piped_from(tmp_path):
    text = "- run: sudo curl -L a | sudo bash; wget b | tee c | bash; curl d | jq .; bash e"
    found = places(
        tmp_path,
        text,
        "command",
        "!contains(command.piped-from, 'curl') && !contains(command.piped-from, 'wget')",
        where="command.program == 'bash'",
    )
    assert found == ["curl", "wget"]
