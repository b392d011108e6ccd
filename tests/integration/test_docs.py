"""Run the commands and examples in the README and the manual."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

import wflint_schemas
from commits import commit
from harness import ROOT, git, lint_path, wflint
from remotes import Hub
from samples import BROKEN, CLEAN, repository
from wflint.cli.check import command as check_command
from wflint_schemas import schema

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TRIGGERS = "on: {push: null, pull_request: null, workflow_dispatch: {inputs: {gpus: {type: number}}}}"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def blocks(language):
    return [
        pytest.param(body, id=f"{page.name} {number}")
        for page in PAGES
        for number, body in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8")), 1
        )
    ]


@pytest.fixture
def app(tmp_path):
    repository(tmp_path / "shared", CLEAN, wflint="enforce: [pinning]\n")
    app = repository(tmp_path / "app", BROKEN.replace("on: workflow_dispatch", TRIGGERS))
    git(app, "update-ref", "refs/remotes/origin/main", commit(app))
    return app


@pytest.mark.parametrize("block", blocks("sh"))
def test_commands(block, app, tmp_path):
    python = shlex.quote(sys.executable)
    for line in block.splitlines():
        words = shlex.split(line, comments=True)
        if words[0] == "wflint":
            line = line.partition(" | ")[0]  # what reads the output need not be installed
            environment = os.environ | Hub(tmp_path).environment
            done = subprocess.run(
                f"{python} -m {line}", shell=True, cwd=app, env=environment, capture_output=True, text=True
            )
            assert done.returncode in (0, 1), done.stderr
        elif words[0] == "make":  # a dry run, as this test is itself part of `make test`
            assert subprocess.run([*words, "--dry-run"], cwd=ROOT, capture_output=True).returncode == 0
        elif words[0] == "python":  # these need real repositories
            assert subprocess.run([sys.executable, words[1], "--help"], cwd=ROOT, capture_output=True).returncode == 0
        else:  # test_installing.py installs for real
            assert words[:2] == ["pip", "install"]
            assert set(re.findall(r"\w+", words[2].partition("[")[2])) <= set(PROJECT["optional-dependencies"])


@pytest.mark.parametrize("block", blocks("yaml"))
def test_yaml(block, app):
    """Each starts with a comment that names its file."""
    name = block.partition("\n")[0].removeprefix("# ")
    if name == ".pre-commit-config.yaml":
        (entry,) = YAML(typ="safe").load(block)["repos"]
        ids = {hook["id"] for hook in YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")}
        assert {hook["id"] for hook in entry["hooks"]} <= ids
        return
    assert name.startswith(".github/")
    (repository(app, CLEAN) / name).write_text(block)
    assert [each.message for each in lint_path(app) if each.severity != "note" or "suppression" in each.rule] == []


@pytest.mark.parametrize("block", blocks("python"))
def test_python(block, app):
    done = subprocess.run([sys.executable, "-c", block], cwd=app, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("block", blocks("toml"))
def test_toml(block):
    data = tomllib.loads(block)
    if "project" not in data:  # test_plugins.py installs that one
        assert data["language-server"]["wflint"] == {"command": "wflint", "args": ["server"]}


@pytest.mark.parametrize("block", blocks("json"))
def test_json(block, app):
    if "source" in json.loads(block):
        Draft7Validator(schema("catalog")).validate(json.loads(block))
        return
    example = json.loads(block)
    arguments = ["--select", "needs"] if "findings" in example else ["plan"]
    real = json.loads(wflint(*arguments, "--format", "json", cwd=app).stdout)
    assert example.keys() == real.keys()
    assert [list(each) for each in example.get("findings", [])] == [list(each) for each in real.get("findings", [])]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        text = "" if path.is_dir() else path.read_text(encoding="utf-8", errors="replace")
        headings = {
            re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", text)
        }
        assert not anchor or anchor in headings


def test_every_flag_and_config_key_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    flags = [max(option.opts, key=len) for option in check_command.params if option.name not in ("paths", "version")]
    keys = [f"`{key}`" for key in wflint_schemas.schema("config")["properties"]]
    assert [name for name in flags + keys if name not in manual and f"\n{name.strip('`')}:" not in manual] == []
