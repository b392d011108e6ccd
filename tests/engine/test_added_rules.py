"""A house rule behaves as a built-in one does, wherever rules are named or described."""

import json
import sys

import pytest

from commits import commit, findings, job, rules, workflow, write
from harness import MAIN, lint_path, wflint

CONFIG, ID = ".github/wflint.yml", "house/short-jobs"
RULES = f"rules:\n  {ID}: {{for: job, require: job.timeout-minutes < 5, message: Jobs are short}}\n"
LONG = workflow(job("build"))


@pytest.fixture
def app(tmp_path):
    return write(tmp_path / "app", {MAIN: LONG, CONFIG: RULES})


@pytest.mark.parametrize(
    ("config", "comment", "found"),
    [
        ("", "", [(ID, "warning")]),
        ("severity: {house: error}", "", [(ID, "error")]),
        ("select: [default]", "", [(ID, "warning")]),
        ("select: [needs]", "", []),
        (f"ignore: [{ID}]", "", []),
        ("per-file-ignores: {ci.yml: [house]}", "", []),
        ("", f"# wflint: ignore-file[{ID}]", []),
        ("", "# wflint: ignore[house]", [("style/stale-suppression", "note"), (ID, "warning")]),
        ("", "# wflint: ignore-file[house/short-job]", [("style/unknown-suppression", "warning"), (ID, "warning")]),
    ],
)
def test_config_and_comments(app, config, comment, found):
    write(app, {CONFIG: RULES + config, MAIN: f"{comment}\n{LONG}"})
    assert [(each.rule, each.severity) for each in lint_path(app)] == found


def test_flags(app):
    assert (rules(app, "--select", "house"), rules(app, "--ignore", ID)) == ([ID], [])
    done = wflint("--select", "house/short-job", cwd=app)
    assert done.returncode == 2
    assert f"did you mean `{ID}`" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="no /dev/stdin")
def test_a_piped_config_is_read_once(app):
    assert rules(app, "--config", "/dev/stdin", "--select", ID, input=RULES) == [ID]


def test_the_manual(app):
    listed = json.loads(wflint("rules", "--format", "json", cwd=app).stdout)["rules"]
    assert [each["severity"] for each in listed if each["id"] == ID] == ["warning"]
    assert "Jobs are short" in wflint("explain", ID, "--config", app / CONFIG, cwd=app.parent).stdout
    assert wflint("explain", ID, cwd=app.parent).returncode == 2


def test_a_broken_config_is_named_and_the_manual_still_shown(app):
    done = wflint("explain", "needs/cycle", cwd=write(app, {CONFIG: "profile: x"}))
    assert (done.returncode, done.stdout[:13], "wflint.yml:1:10" in done.stderr) == (2, "# needs/cycle", True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_repository_has_its_own(app, jobs):
    write(app.parent / "other", {MAIN: LONG, CONFIG: RULES.replace(ID, "house/other")})
    write(app.parent / "plain", {MAIN: LONG})
    arguments = ("app", "other", "plain", "--select", f"{ID},house/other", "-j", jobs, "--format", "sarif")
    (run,) = json.loads(wflint(*arguments, cwd=app.parent).stdout)["runs"]
    described = [run["tool"]["driver"]["rules"][each["ruleIndex"]] for each in run["results"]]
    assert [each["id"] for each in described] == [ID, "house/other"]
    assert all("Jobs are short" in each["help"]["markdown"] for each in described)


def test_a_baseline_keeps_the_entries_of_a_rule_that_did_not_run(app):
    wflint("--write-baseline", "parked.json", cwd=app)
    wflint("--baseline", "parked.json", "--prune-baseline", "--ignore", "house", cwd=app)
    assert findings(app, "--baseline", "parked.json") == []
    write(app, {MAIN: workflow(job("build"), job("test"))})
    assert rules(app, "--baseline", "parked.json") == [ID]


def test_changes(app):
    commit(app, {CONFIG: None})
    write(app, {CONFIG: RULES})
    assert rules(app, "--since", "HEAD") == [ID]
    assert "Jobs are short" in wflint("review", cwd=app).stdout
    commit(app)
    write(app, {MAIN: workflow(job("build"), job("test", "run: make test"))})
    assert [each["line"] for each in findings(app, "--since", "HEAD")] == [11]


def test_a_fix_that_would_break_a_house_rule_is_dropped(app):
    text = workflow(job("a"), job("test", keys=["needs: tset2", "timeout-minutes: 5"]), job("test2"))
    rule = "rules: {house/apart: {for: job, require: \"!contains(job.needs, 'test2')\", severity: error}}"
    done = wflint("--fix", "--unsafe-fixes", "--select", "needs", cwd=write(app, {MAIN: text, CONFIG: rule}))
    assert "would bring a new finding of `house/apart`" in done.stderr
    assert (app / MAIN).read_text() == text
