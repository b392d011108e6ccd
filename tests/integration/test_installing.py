"""wflint as users get it: a wheel, a git URL, a pre-commit hook and a GitHub Action."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from commits import commit, write
from harness import MAIN, ROOT, git
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE, repository

SHIPPED = ("lint", "rules", "schemas", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml")
OLD, TRAIN = ".github/workflows/old.yml", ".github/workflows/train.yml"
MISSING = "reusable/missing-workflow"
PRE_COMMIT = (sys.executable, "-m", "pre_commit")


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    return subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The working tree as a git repository elsewhere."""
    folder = tmp_path_factory.mktemp("source")
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, folder)
    for command in (["init"], ["add", "-A"], ["commit", "-m", "wflint"]):
        git(folder, *command)
    return folder


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_it_lints_when_installed_from(form, source, tmp_path):
    assert run(sys.executable, "-m", "venv", "env", cwd=tmp_path).returncode == 0
    requirement = f"git+{source.as_uri()}"
    if form == "wheel":
        assert run(sys.executable, "-m", "build", "--outdir", "dist", source, cwd=tmp_path).returncode == 0
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    installed = run("env/bin/pip", "install", "--no-compile", requirement, cwd=tmp_path)
    assert installed.returncode == 0, installed.stderr
    done = run(tmp_path / "env/bin/wflint", "--format", "sarif", cwd=repository(tmp_path / "app"))
    assert (done.returncode, json.loads(done.stdout)["runs"][0]["results"][0]["ruleId"]) == (1, RULE)
    assert "`server` extra" in run(tmp_path / "env/bin/wflint", "server", cwd=tmp_path).stderr


@pytest.fixture(scope="module")
def hook_home(tmp_path_factory):
    """Shared, so that pre-commit installs wflint once."""
    return str(tmp_path_factory.mktemp("home"))


@pytest.fixture
def hooked(source, hook_home, tmp_path):
    """Makes a repository with these files and hooks, and gives a way to run a command in it."""

    def make(files, *ids):
        hooks = {"repo": source.as_uri(), "rev": git(source, "rev-parse", "HEAD"), "hooks": [{"id": id} for id in ids]}
        commit(tmp_path, files | {".pre-commit-config.yaml": json.dumps({"repos": [hooks]})})
        for key, value in {"user.name": "test", "user.email": "test@example.com"}.items():
            git(tmp_path, "config", key, value)

        def attempt(*command):
            done = run(*command, cwd=tmp_path, PRE_COMMIT_HOME=hook_home)
            return done.returncode, done.stdout + done.stderr

        assert attempt(*PRE_COMMIT, "install", "-t", "pre-commit", "-t", "pre-merge-commit")[0] == 0
        return attempt

    return make


def test_the_hook_for_changes_judges_what_is_committed(hooked, tmp_path):
    attempt = hooked({MAIN: CLEAN, OLD: BROKEN}, "wflint-changes")
    git(write(tmp_path, {MAIN: CALLER, TRAIN: CALLEE}), "add", MAIN)
    code, said = attempt("git", "commit", "-m", "the callee was never added")
    assert (code, MISSING in said, RULE in said) == (1, True, False), said
    git(tmp_path, "add", TRAIN)
    assert attempt("git", "commit", "-m", "with it")[0] == 0
    write(tmp_path, {TRAIN: None})
    for way in (["--all"], [TRAIN]):  # each has an index of its own
        code, said = attempt("git", "commit", "-m", "only a deletion", *way)
        assert (code, MISSING in said) == (1, True), said


def test_the_hook_for_changes_takes_a_range_and_passes_a_merge(hooked, tmp_path):
    attempt = hooked({MAIN: CLEAN}, "wflint-changes")
    git(tmp_path, "checkout", "-b", "topic")
    git(write(tmp_path, {OLD: BROKEN}), "add", "-A")
    git(tmp_path, "commit", "--no-verify", "-m", "a mistake")
    git(tmp_path, "checkout", "main")
    code, said = attempt(*PRE_COMMIT, "run", "--from-ref", "main", "--to-ref", "topic")
    assert (code, RULE in said) == (1, True), said
    assert attempt("git", "merge", "--no-ff", "--no-commit", "topic")[0] == 0
    assert attempt("git", "commit", "-m", "the mistake is not this commit's")[0] == 0
    git(tmp_path, "reset", "--hard", "HEAD^")
    code, said = attempt("git", "merge", "--no-ff", "-m", "nor this one's", "topic")
    assert (code, "Passed" in said) == (0, True), said


@pytest.mark.parametrize("id", ["wflint", "wflint-fix"])
@pytest.mark.parametrize("command", [("mv", TRAIN, ".github/workflows/fit.yml"), ("rm", TRAIN)], ids=["mv", "rm"])
def test_the_hooks_for_files_report_the_callers_that_break(hooked, tmp_path, id, command):
    attempt = hooked({MAIN: CALLER, TRAIN: CALLEE, OLD: BROKEN}, id)
    git(tmp_path, *command)
    code, said = attempt("git", "commit", "-m", "the callee goes")
    assert (code, MISSING in said, RULE in said) == (1, True, False), said


def test_the_hooks_for_files_lint_and_fix_only_those(hooked, tmp_path):
    attempt = hooked({MAIN: CLEAN, OLD: BROKEN}, "wflint", "wflint-fix")
    git(write(tmp_path, {"notes.txt": ""}), "add", "-A")
    assert attempt("git", "commit", "-m", "no workflow")[0] == 0
    git(write(tmp_path, {OLD: f"# wflint: ignore-file[needs/cycle]\n{BROKEN}"}), "add", "-A")
    code, said = attempt("git", "commit", "-m", "an old mistake in a touched file")
    assert (code, RULE in said, (tmp_path / OLD).read_text()) == (1, True, BROKEN), said


def test_the_action_annotates_summarises_and_gates(source, tmp_path):
    action = YAML(typ="safe").load(source / "action.yml")
    app = repository(tmp_path / "work/my $(app)")
    files = {name: str(tmp_path / name) for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}

    def run_step(step, **given):
        """As the runner does: inputs through `env`, the script from a file, and its own flags for bash."""
        values = {
            f"${{{{ inputs.{name} }}}}": given.get(name, spec["default"]) for name, spec in action["inputs"].items()
        }
        assert "${{" not in step["run"]
        (tmp_path / "step.sh").write_text(step["run"])
        variables = {name: values[value] for name, value in step["env"].items()}
        variables |= files | {"RUNNER_TEMP": str(tmp_path), "GITHUB_ACTION_PATH": str(source)}
        return run(
            "bash", "--noprofile", "--norc", "-e", "-o", "pipefail", tmp_path / "step.sh", cwd=app.parent, **variables
        )

    install, lint = action["runs"]["steps"]
    project, code = re.findall(r"(?ms)^```(?:toml|python)\n(.*?)^```$", (ROOT / "docs/plugins.md").read_text())[:2]
    plugin = write(tmp_path / "plugin", {"pyproject.toml": project, "acme_rules.py": code})
    write(app.parent, {"venv.py": "raise SystemExit('the checkout was run')"})
    installed = run_step(install, python=sys.executable, plugins=f"{plugin.as_uri()}\n")
    assert installed.returncode == 0, installed.stderr
    done = run_step(lint, paths=f"{app.name}\n")
    assert (done.returncode, done.stdout[:13]) == (1, "::error file="), done.stderr
    assert RULE in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == f"sarif-file={tmp_path}/wflint.sarif\n"
    assert json.loads((tmp_path / "wflint.sarif").read_text())["runs"][0]["results"]
    assert run_step(lint, paths=app.name, **{"fail-on": "never"}).returncode == 0
    assert run_step(lint, paths=app.name, args="--select acme").returncode == 0
    assert run_step(lint, paths=app.name, args="--pyflakes").returncode == 1
    assert run_step(lint, paths=app.name, args="--ignore\nneeds").stdout == ""
