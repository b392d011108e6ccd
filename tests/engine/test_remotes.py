import json
import os
import shutil

import pytest

from harness import MAIN, git, wflint
from remotes import ACTION, Hub
from samples import CALLEE, CALLER, CLEAN, repository

TRAIN = ".github/workflows/train.yml"
RENAMED = CALLEE.replace("device", "target")


def calling(ref, text=CALLER):
    return text.replace(f"./{TRAIN}", f"acme/shared/{TRAIN}@{ref}")


def using(*references):
    return CLEAN.replace("      - run: make test\n", "".join(f"      - uses: {each}\n" for each in references))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub(tmp_path)
    for name, value in (hub.environment | {"XDG_CACHE_HOME": str(tmp_path / "cache")}).items():
        monkeypatch.setenv(name, value)
    hub.first = hub.publish("acme/shared", {TRAIN: CALLEE, "action.yml": ACTION}, "v1", "v1.0.0")
    hub.publish("acme/shared", {TRAIN: RENAMED}, "v2")
    return hub


@pytest.fixture
def lint(tmp_path):
    def lint(text, *arguments, **files):
        """The errors and warnings, and standard error."""
        done = wflint("--format", "json", *arguments, cwd=repository(tmp_path / "app", text, **files))
        assert done.returncode in (0, 1), done.stderr
        return [each for each in json.loads(done.stdout)["findings"] if each["severity"] != "note"], done.stderr

    return lint


def with_git(tmp_path, monkeypatch, script):
    """Put a script before the real git on PATH."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n')
    (tmp_path / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("how", ["--online", "--repo", "config"])
def test_the_referenced_revision_is_checked(hub, lint, how):
    clone = hub.clone("acme/shared")
    arguments = {"--online": [how], "--repo": [how, f"acme/shared={clone}"], "config": []}[how]
    files = {"wflint": "repositories: {Acme/Shared: ../work/acme/shared}"} if how == "config" else {}
    for ref in ("v1", hub.first):
        assert lint(calling(ref), *arguments, **files) == ([], "")
    (found,), _ = lint(calling("v2"), *arguments, **files)
    assert (found["path"], found["line"], found["severity"]) == (MAIN, 7, "error")
    assert found["related"][0]["path"] == f"acme/shared@v2/{TRAIN}"


def test_a_revision_that_the_clone_lacks_gives_a_warning_at_most(hub, lint):
    (found,), _ = lint(calling("v3"), "--repo", f"acme/shared={hub.clone('acme/shared')}")
    assert found["severity"] == "warning"
    assert "working tree" in found["message"]


def test_repositories_linted_together_find_each_other(hub, tmp_path):
    clone = hub.clone("acme/shared")
    git(clone, "remote", "add", "origin", "https://hub.invalid/acme/shared.git")
    (clone / ".github/workflows/self.yml").write_text(calling("v1"))
    repository(tmp_path / "app", calling("v1"))
    command = ["--format", "concise", "--select", "reusable", "app", clone]
    assert wflint(*command, cwd=tmp_path).returncode == 0
    broken = wflint(*command, "--working-trees", cwd=tmp_path).stdout.splitlines()
    assert [line.split(":")[0] for line in broken if "error[" in line] == [
        f"app/{MAIN}",
        "work/acme/shared/.github/workflows/self.yml",
    ]


def test_a_flow_into_a_remote_script_lands_on_the_caller(hub, lint):
    hub.publish("acme/shared", {TRAIN: CALLEE.replace("make train", "make ${{ inputs.device }}")}, "v3")
    caller = CALLER.replace("workflow_dispatch", "issues").replace("cpu", "${{ github.event.issue.title }}")
    (found,), _ = lint(calling("v3", caller), "--online", "--select", "injection")
    assert (found["path"], found["line"]) == (MAIN, 7)
    assert lint(calling("v3"), "--online", "--select", "injection") == ([], "")


def test_without_online_git_is_never_sent_to_the_network(hub, lint, tmp_path, monkeypatch):
    with_git(tmp_path, monkeypatch, f'echo "protocols=$GIT_ALLOW_PROTOCOL; $*" >> {tmp_path}/log')
    lint(
        calling("v9") + "  b:\n    uses: acme/other/.github/workflows/a.yml@v1\n",
        "--repo",
        f"acme/shared={hub.clone('acme/shared')}",
    )
    commands = (tmp_path / "log").read_text().splitlines()
    assert commands
    assert all(line.startswith("protocols=;") and not {"fetch", "ls-remote"} & set(line.split()) for line in commands)


def test_a_missing_ref_or_path(hub, lint):
    found, _ = lint(using("acme/shared@v7", "acme/shared/gone@v1", "acme/shared@v1"), "--online", "--select", "action")
    assert [(each["rule"], each["line"]) for each in found] == [
        ("action/missing-remote", 14),
        ("action/missing-remote", 15),
    ]


def test_a_ref_newer_than_the_cached_list_is_not_missing(hub, lint):
    lint(using("acme/shared@v1"), "--online")
    hub.publish("acme/shared", {}, "v7")
    assert lint(using("acme/shared@v7"), "--online") == ([], "")


def test_a_commit_that_only_a_fork_has(hub, lint):
    clone = hub.clone("acme/shared")
    untagged = hub.publish("acme/shared", {})
    hub.publish("acme/shared", {})
    git(clone, "commit", "--allow-empty", "-m", "from a fork")
    hub.push("acme/shared", "HEAD:refs/pull/1/head")
    (found,), _ = lint(using(f"acme/shared@{untagged}", f"acme/shared@{git(clone, 'rev-parse', 'HEAD')}"), "--online")
    assert (found["rule"], found["line"]) == ("pinning/unreachable-commit", 15)


def test_a_remote_action_on_a_retired_runtime(hub, tmp_path):
    hub.publish("acme/shared", {"action.yml": ACTION.replace("node24", "node16")}, "v3")
    repository(tmp_path / "app", using("acme/shared@v3"))
    assert "16" in wflint("--online", "--select", "action", "--format", "concise", cwd=tmp_path / "app").stdout


def test_the_fix_pins_to_the_commit(hub, tmp_path):
    root = repository(tmp_path / "app", using("acme/shared@v1"))
    wflint("--online", "--profile", "strict", "--select", "pinning", "--fix", "--unsafe-fixes", cwd=root)
    assert (root / MAIN).read_text() == using(f"acme/shared@{hub.first} # v1.0.0")


def test_a_missing_repository_is_said_once_and_is_no_finding(hub, lint):
    found, said = lint(using("acme/gone@v1", "acme/gone/inner@v2"), "--online")
    assert (found, said.count("could not reach acme/gone")) == ([], 1)


def test_a_hung_remote_is_given_up(hub, lint, tmp_path, monkeypatch):
    with_git(tmp_path, monkeypatch, 'case "$*" in *ls-remote*) sleep 600;; esac')
    found, said = lint(calling("v2"), "--online", "--online-timeout", "0.5")
    assert found == []
    assert "no answer within 0.5 seconds" in said


def test_the_cache_serves_alone_and_may_be_damaged(hub, lint, tmp_path):
    expected = lint(calling("v2"), "--online")
    assert expected[0]
    (tmp_path / "bare").rename(tmp_path / "away")
    assert lint(calling("v2"), "--online") == expected
    assert "could not reach" in lint(calling("v2"), "--online", "--no-cache")[1]
    (tmp_path / "away").rename(tmp_path / "bare")
    for entry in (tmp_path / "cache/wflint/remotes").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert lint(calling("v2"), "--online") == expected


def test_credentials_reach_neither_output_nor_cache(hub, lint, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://me:hunter2@hub.invalid")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://me:hunter2@hub.invalid/")
    found, said = lint(calling("v2") + "  b:\n    uses: acme/gone/.github/workflows/a.yml@v1\n", "--online")
    stored = b"".join(path.read_bytes() for path in (tmp_path / "cache").rglob("*") if path.is_file())
    assert found and said and stored
    assert "hunter2" not in f"{found}{said}{stored}"


def test_text_from_uses_never_steers_git(hub, lint, tmp_path, monkeypatch):
    with_git(tmp_path, monkeypatch, f'echo "$*" >> {tmp_path}/log')
    lint(
        using("../evil@v1", "acme/..@v1", "--evil/x@v1", "acme/shared@--evil", "acme/shared/../../evil@v1"), "--online"
    )
    log = (tmp_path / "log").read_text()
    assert "ls-remote" in log
    assert "evil" not in log
    assert ".." not in log


def test_a_plan_masks_a_credential_in_a_remote_workflow(hub, tmp_path):
    token = "ghp_" + "k3Xq9Lm2Vb7Rt5Yw8Zc1Nd4Hf6Jg0Ps2Ua9E"
    hub.publish("acme/shared", {TRAIN: CALLEE.replace("  train:\n", f"  train:\n    name: train {token}\n")}, "v3")
    root = repository(tmp_path / "app", calling("v3"), wflint="repositories: {acme/shared: ../work/acme/shared}")
    shown = wflint("plan", "--format", "json", cwd=root).stdout
    assert "train " in shown
    assert token not in shown
