"""`wflint init`, and what carries over from actionlint and zizmor."""

import pytest

from harness import lint_path, wflint
from samples import CLEAN, repository

FLEET = CLEAN.replace("ubuntu-latest", "[self-hosted, linux-x86-g2-48-l4-4gpu]", 1).replace(
    "runs-on: ubuntu-latest", "runs-on: pool-${{ vars.POOL }}"
)
INJECTED = """\
on: issues
permissions: {}
jobs:
  greet:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - name: Greet
        run: |
          echo "${{ github.event.issue.title }}"
"""


def test_init_lists_the_custom_runners_and_changes_no_verdict(tmp_path):
    before = [each.rule for each in lint_path(repository(tmp_path, FLEET))]
    assert "id: wflint" in wflint("init", cwd=tmp_path).stdout
    text = (tmp_path / ".github/wflint.yml").read_text()
    assert text.partition("runners:\n")[2].splitlines() == [
        "  linux-x86-g2-48-l4-4gpu: {os: linux, arch: x64, accelerator: nvidia, model: L4, count: 4}",
        "  pool-*: {}",
    ]
    assert [each.rule for each in lint_path(tmp_path)] == before


def test_init_never_overwrites_unasked(tmp_path):
    path = repository(tmp_path, wflint="mine: [") / ".github/wflint.yml"
    assert (wflint("init", cwd=tmp_path).returncode, path.read_text()) == (2, "mine: [")
    assert wflint("init", "--force", cwd=tmp_path).returncode == 0
    assert "profile: default" in path.read_text()


def test_actionlint_labels_and_variables_carry_over(tmp_path):
    text = CLEAN.replace("ubuntu-latest", "ubuntu-lates").replace("make test", "make ${{ vars.TARGET }}")
    assert {each.rule.partition("/")[0] for each in lint_path(repository(tmp_path, text))} == {"runner"}
    config = "self-hosted-runner:\n  labels: [ubuntu-lat*]\nconfig-variables: [REGION]\n"
    (found,) = lint_path(repository(tmp_path, text, actionlint=config))
    assert "TARGET" in found.message


def test_message_patterns_are_said_once_not_to_carry_over(tmp_path):
    config = "paths:\n  a.yml: {ignore: [x]}\n  b.yml: {ignore: [y]}\n"
    done = wflint(cwd=repository(tmp_path, CLEAN, actionlint=config))
    assert (done.returncode, done.stderr.count("do not carry over")) == (0, 1)
    assert wflint(cwd=repository(tmp_path, CLEAN, wflint="profile: default")).stderr == ""


@pytest.mark.parametrize(
    ("comment", "config", "is_reported"),
    [
        ("", "", True),
        ("  # zizmor: ignore[template-injection] trusted", "", False),
        ("  # zizmor: ignore[artipacked]", "", True),
        ("", "rules: {template-injection: {disable: true}}", False),
        ("", "rules: {template-injection: {ignore: [ci.yml]}}", False),
        ("", "rules: {template-injection: {ignore: ['ci.yml:9:9']}}", False),
        ("", "rules: {template-injection: {ignore: ['ci.yml:5', 'ci.yml:999', other.yml]}}", True),
        ("", "rules: [", True),
    ],
)
def test_zizmor_ignores_carry_over(tmp_path, comment, config, is_reported):
    repository(tmp_path, INJECTED.replace("Greet", "Greet" + comment), zizmor=config)
    assert any(each.rule.startswith("injection/") for each in lint_path(tmp_path)) is is_reported


def test_zizmor_lists_of_actions_carry_over(tmp_path):
    text = CLEAN.replace("run: make test", "uses: acme/tools@v1")
    assert [each.rule for each in lint_path(repository(tmp_path, text))] == ["pinning/mutable-references"]
    trusting = "rules: {unpinned-uses: {config: {policies: {acme/tools/*: ref-pin}}}}"
    assert lint_path(repository(tmp_path, text, zizmor=trusting)) == []
    denying = "rules: {forbidden-uses: {config: {deny: [acme/*]}}}"
    assert "pinning/forbidden-action" in [each.rule for each in lint_path(repository(tmp_path, text, zizmor=denying))]
