"""wflint as users get it: a wheel, a git URL, a pre-commit hook and a GitHub Action."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from harness import MAIN, ROOT, git
from samples import BROKEN, CLEAN, RULE, repository

SHIPPED = ("lint", "rules", "schemas", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml")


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


def test_pre_commit_runs_both_hooks(source, tmp_path):
    app = repository(tmp_path / "app", f"# wflint: ignore-file[needs/cycle]\n{BROKEN}")
    hooks = {
        "repo": source.as_uri(),
        "rev": git(source, "rev-parse", "HEAD"),
        "hooks": [{"id": "wflint"}, {"id": "wflint-fix"}],
    }
    (app / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [hooks]}))
    git(app, "init")

    def hook(id):
        git(app, "add", "-A")
        return run(sys.executable, "-m", "pre_commit", "run", id, cwd=app, PRE_COMMIT_HOME=str(tmp_path / "home"))

    done = hook("wflint")
    assert done.returncode == 1
    assert RULE in done.stdout, done.stdout
    hook("wflint-fix")
    assert (app / MAIN).read_text() == BROKEN
    repository(app, CLEAN)
    assert "Passed" in hook("wflint").stdout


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
    installed = run_step(install, python=sys.executable)
    assert installed.returncode == 0, installed.stderr
    done = run_step(lint, paths=f"{app.name}\n")
    assert (done.returncode, done.stdout[:13]) == (1, "::error file="), done.stderr
    assert RULE in (tmp_path / "GITHUB_STEP_SUMMARY").read_text()
    assert (tmp_path / "GITHUB_OUTPUT").read_text() == f"sarif-file={tmp_path}/wflint.sarif\n"
    assert json.loads((tmp_path / "wflint.sarif").read_text())["runs"][0]["results"]
    assert run_step(lint, paths=app.name, **{"fail-on": "never"}).returncode == 0
    assert run_step(lint, paths=app.name, args="--ignore\nneeds").stdout == ""
