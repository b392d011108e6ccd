"""`extends`: where files are found, how they merge, and what `wflint config` says of it."""

import json
import os

import pytest
from ruamel.yaml import YAML

from commits import commit, rules, write
from harness import MAIN, git, lint_path, wflint
from remotes import Hub
from samples import BROKEN, RULE
from wflint import UsageError
from wflint.engine.config import config_problems, load_config
from wflint.project.repository import Repository
from wflint.source.file import SourceFile

CONFIG, BASE = ".github/wflint.yml", ".github/base.yml"


def values_of(folder, files, **flags):
    return load_config(Repository(write(folder, files)), None, flags, {}).values


@pytest.mark.parametrize(
    ("key", "base", "own", "merged"),
    [
        ("fail-on", "note", "error", "error"),
        ("shellcheck", "true", "false", False),
        ("select", "[needs]", "[cache]", ["cache"]),
        ("ignore", "[needs, env]", "[cache, needs]", ["needs", "env", "cache"]),
        ("trusted-actions", "[a/*]", "[b/*]", ["a/*", "b/*"]),
        ("severity", "{needs: note, env: note}", "{needs: error}", {"needs": "error", "env": "note"}),
        ("per-file-ignores", "{a: [env], b: [env]}", "{a: [gpu]}", {"a": ["env", "gpu"], "b": ["env"]}),
        ("timeouts", "{hosted: 1, accelerator: 2}", "{hosted: 3}", {"hosted": 3, "accelerator": 2}),
        ("runners", "{a: {os: linux, count: 1}}", "{a: {count: 2}}", {"a": {"os": "linux", "count": 2}}),
        ("runners", "{a: {os: linux}}", "{a: null, b: null}", {"a": {"os": "linux"}, "b": None}),
        (
            "rules",
            "{house/a: {for: job, require: false, severity: note}}",
            "{house/a: {for: step, require: true}}",
            {"house/a": {"for": "step", "require": True}},
        ),
        (
            "catalog",
            "{programs: {a: {launches: {}}, b: {}}}",
            "{programs: {a: {role: test}}}",
            {"programs": {"a": {"role": "test"}, "b": {}}},
        ),
    ],
)
def test_merging(tmp_path, key, base, own, merged):
    assert values_of(tmp_path, {BASE: f"{key}: {base}", CONFIG: f"extends: base.yml\n{key}: {own}"})[key] == merged


@pytest.mark.parametrize(
    ("base", "own", "is_reported"),
    [
        ("ignore: [needs]", "", False),
        ("ignore: [needs]", f"select: [default, {RULE}]", True),
        ("select: [cache]", "", False),
        ("select: [cache]", "profile: default", True),
        ("exclude: [.github/workflows]", "", False),
    ],
)
def test_choosing_rules_over_a_base_outside_the_repository(tmp_path, base, own, is_reported):
    write(tmp_path, {"org/wflint.yml": base})
    app = write(tmp_path / "app", {MAIN: BROKEN, CONFIG: f"extends: ../../org/wflint.yml\n{own}"})
    assert [each.rule for each in lint_path(app)] == [RULE] * is_reported


def test_in_a_diamond_the_shared_base_stays_the_weakest(tmp_path):
    files = {
        CONFIG: "extends: [a.yml, more/b.yml]",
        ".github/a.yml": "extends: base.yml\nfail-on: error",
        ".github/more/b.yml": "extends: ../base.yml",
        BASE: "fail-on: note",
    }
    config = load_config(Repository(write(tmp_path, files)), None, {}, {})
    assert config.fail_on == "error"
    assert [file.path.name for file in config.sources] == ["base.yml", "a.yml", "b.yml", "wflint.yml"]


@pytest.mark.parametrize(
    ("extends", "base", "words"),
    [
        ("gone.yml", "", "wflint.yml:1:10: there is no config at `.github/gone.yml`"),
        ("[base.yml, gone.yml]", "", "wflint.yml:1:21: there is no config"),
        ("wflint.yml", "", "wflint.yml:1:10: these configs extend each other in a cycle"),
        ("base.yml", "extends: ./wflint.yml", "base.yml:1:10: these configs extend each other in a cycle: .github/wf"),
        ("base.yml", "fail_on: error", "base.yml:1:1: `fail_on` is not a key"),
        ("base.yml", "ignore: [neds]", "base.yml:1:10: `neds` is no rule or area; did you mean `needs`"),
        ("base.yml", "a: [", "base.yml:1:5: this `[`"),
        ("base.yml", "rules: {house/a: {for: jb, require: true}}", "base.yml:1:24:"),
        ("base.yml", "rules: {house/a: 5}", "base.yml:1:"),
        ("../.git/config", "", "does not name a `.yml` or `.yaml` file"),
        ('"a\\0.yml"', "", "does not name a `.yml` or `.yaml` file"),
        ("https://example.invalid/wflint.yml", "", "not read from a URL"),
        ("acme/org/wflint.yml@main", "", "`acme/org` is not at hand"),
        ("acme/org/wflint.yml", "", "or name the clone of `acme/org`"),
        ("{a: b}", "", "wflint.yml:1:10:"),
        ("''", "", "wflint.yml:1:10:"),
    ],
)
def test_errors_are_located(tmp_path, monkeypatch, extends, base, words):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError) as error:
        values_of(tmp_path, {CONFIG: f"extends: {extends}", BASE: base})
    assert words in str(error.value)


def test_an_editor_gets_each_problem_in_the_file_that_it_has_open(tmp_path):
    repository = Repository(write(tmp_path, {BASE: "profile: strickt"}))
    (problem,) = config_problems(SourceFile(tmp_path / CONFIG, "extends: base.yml"), repository)
    assert (problem.span.text, problem.related[0].span.text) == ("base.yml", "strickt")
    assert config_problems(SourceFile(tmp_path / CONFIG, "profile: strict"), repository) == []


@pytest.fixture
def hub(tmp_path):
    hub = Hub(tmp_path / "hub")
    hub.folder.mkdir()
    files = {"ci/wflint.yml": "extends: ../base.yml", "base.yml": "ignore: [needs]", "out.yml": "extends: ../../a.yml"}
    hub.publish("acme/org", files, "v1")
    hub.publish("acme/org", {"base.yml": "ignore: [cache]"})
    return hub


@pytest.mark.parametrize("way", ["repositories", "--repo", "--online", "same run"])
def test_a_file_in_another_repository(tmp_path, hub, way):
    clone = hub.clone("acme/org")
    git(clone, "remote", "add", "origin", "https://hub.invalid/acme/org")
    listed = f"repositories: {{Acme/Org: '{clone}'}}" if way == "repositories" else ""
    arguments = {"--repo": ["--repo", f"acme/org={clone}"], "same run": [".", clone]}
    arguments["--online"] = ["--online", "--no-cache"]
    for ref, found in (("v1", []), ("main", [RULE])):
        app = write(tmp_path / "app", {MAIN: BROKEN, CONFIG: f"extends: acme/org/ci/wflint.yml@{ref}\n{listed}"})
        assert rules(app, *arguments.get(way, []), env=os.environ | hub.environment) == found


@pytest.mark.parametrize(
    ("extends", "words"),
    [
        ("acme/org/none.yml@v1", "`acme/org@v1` has no file `none.yml`"),
        ("acme/org/base.yml@v9", "`acme/org@v9` does not exist"),
        ("acme/gone/base.yml@v1", "could not reach acme/gone"),
        ("acme/org/out.yml@v1", "acme/org@v1/out.yml:1:10: there is no config"),
    ],
)
def test_errors_in_another_repository(tmp_path, hub, extends, words):
    app = write(tmp_path / "app", {MAIN: BROKEN, CONFIG: f"extends: {extends}", "a.yml": ""})
    done = wflint("--online", "--no-cache", cwd=app, env=os.environ | hub.environment)
    assert done.returncode == 2
    assert words in done.stderr


def test_an_edit_to_a_base_shows_in_the_next_run_and_in_a_change(tmp_path):
    app = tmp_path / "app"
    write(tmp_path, {"org.yml": "ignore: [needs]"})
    commit(app, {MAIN: BROKEN, CONFIG: "extends: base.yml", BASE: "extends: ../../org.yml\nignore: [needs]"})
    write(app, {BASE: "extends: ../../org.yml"})
    assert (rules(app), rules(app, "--since", "HEAD")) == ([], [])
    write(tmp_path, {"org.yml": "ignore: [cache]"})
    assert (rules(app), rules(app, "--since", "HEAD")) == ([RULE], [RULE])


def test_the_config_in_force_with_its_origins(tmp_path):
    files = {
        MAIN: BROKEN,
        BASE: "enforce: [needs/cycle]\nignore: [env]\nrunners:\n  gpu: {os: linux, count: 1}\n  '*': {}",
        CONFIG: "extends: base.yml\nrunners: {gpu: {count: 8}}\nrules: {house/a: {for: job, require: 'true'}}",
        ".github/actionlint.yml": "config-variables: [A]",
    }
    arguments = ("config", write(tmp_path, files), "--ignore", "house")
    report = json.loads(wflint(*arguments, "--format", "json", cwd=tmp_path).stdout)
    origins = {(*each["keys"], str(each["value"])): (each["source"], each["line"]) for each in report["origins"]}
    assert origins == {
        ("profile", "default"): ("default", None),
        ("fail-on", "warning"): ("default", None),
        ("variables", "A"): (".github/actionlint.yml", 1),
        ("enforce", "needs/cycle"): (BASE, 1),
        ("ignore", "env"): (BASE, 2),
        ("ignore", "house"): ("--ignore", None),
        ("runners", "gpu", "os", "linux"): (BASE, 4),
        ("runners", "gpu", "count", "8"): (CONFIG, 2),
        ("runners", "*", "{}"): (BASE, 5),
        ("rules", "house/a", "{'for': 'job', 'require': 'true'}"): (CONFIG, 3),
    }
    assert (report["files"], report["enforced"]) == ([BASE, CONFIG], [{"by": BASE, "rules": ["needs/cycle"]}])
    text = wflint(*arguments, cwd=tmp_path).stdout
    assert YAML(typ="safe").load(text) == report["values"]
    assert f"count: 8 # {CONFIG}:2" in " ".join(text.split())
