"""Mistakes in a house rule, its manual page, `wflint test`, and the recipes in the manual."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import ROOT, lay, wflint
from house_rules import config
from wflint.engine.house import compile_rule
from wflint.engine.house.compiling import KEYS
from wflint.engine.house.examples import try_examples
from wflint.engine.house.properties import PROPERTIES
from wflint.project.settings import Settings
from wflint.source.file import SourceFile
from wflint.source.loader import load
from wflint.source.nodes import entries
from wflint_schemas import schema

PAGE = (ROOT / "docs/house-rules.md").read_text(encoding="utf-8")


def compiled(text):
    root = load(SourceFile(Path("wflint.yml"), text)).root
    return [compile_rule(key, body) for key, body, _ in entries(root.get("rules"))]


def problem_in(text):
    ((rule, (problem,)),) = compiled(text)
    assert rule is None
    return problem


@pytest.mark.parametrize(
    ("kind", "require", "place", "words"),
    [
        ("job", "job.timeout-minuts < 3", "timeout-minuts", "did you mean `job.timeout-minutes`?"),
        ("job", "job.timeout < 3", "timeout", "did you mean `job.timeout-minutes`?"),
        ("job", "job.runs_on", "runs_on", "did you mean `job.runs-on`?"),
        ("job", "job.os", "os", "did you mean `runner.os`?"),
        ("job", "job.gpu", "gpu", "did you mean `job.accelerator`?"),
        ("job", "job.zzz", "zzz", "docs/house-rules.md"),
        ("job", "job", "job", "needs the name of a property"),
        ("job", "jbo.id", "jbo", "did you mean `job`?"),
        ("job", "event == 'push'", "event", "did you mean `github.event_name`?"),
        ("job", "secrets.A", "secrets", "did you mean `job.secrets`?"),
        ("job", "github.event_nam", "event_nam", "did you mean `github.event_name`?"),
        ("job", "step.uses", "step", "`all(job.steps, ...)`"),
        ("job", "item", "item", "there is no `item` here"),
        ("job", "any(job.steps, step.usse)", "usse", "did you mean `step.uses`?"),
        ("job", "contains(job.steps.*.actoin, 'a')", "actoin", "did you mean `step.action`?"),
        ("job", "job.permissions.content", "content", "did you mean `job.permissions.contents`?"),
        ("job", "job.container.imag", "imag", "did you mean `job.container.image`?"),
        ("job", "job.permissions.contents == 'wirte'", "'wirte'", "did you mean `write`?"),
        ("job", "job.accelerator == 'nvida'", "'nvida'", "did you mean `nvidia`?"),
        ("job", "github.event_name == 'pull-request'", "'pull-request'", "did you mean `pull_request`?"),
        ("job", "contains(job.effects, 'pubish')", "'pubish'", "did you mean `publish`?"),
        ("job", "job.needs == 'a'", "job.needs", "contains(job.needs, ...)"),
        ("job", "startsWith(job.images, 'a')", "job.images", "any(job.images, startsWith(item, ...))"),
        ("job", "contains(job.steps, 'a')", "job.steps", "any(job.steps"),
        ("step", "step.uses == 'a/b'", "step.uses", "`step.action`"),
        ("job", "startWith(job.id, 'a')", "startWith", "did you mean `startsWith`?"),
        ("job", "success()", "success", "no function of house rules"),
        ("job", "any(job.steps)", "any(job.steps)", "`any(list, test)`"),
        ("job", "matches(job.id, '*a')", "'*a'", "no regular expression"),
        ("job", "matches(job.id, job.name)", "job.name", "must be written out"),
        ("job", "contains(fromJSON('[a'), job.id)", "'[a'", "not JSON"),
        ("job", "job.id = 'a'", "=", "compare with `==`"),
        ("job", "job.id and job.name", "and", "write `&&`"),
        ("job", "${{ job.id }} == 1", '"${{ job.id }} == 1"', "one expression"),
        ("step", "step.inputs.a", "inputs", "did you mean `step.with`?"),
        ("command", "command.arguments", "arguments", "did you mean `command.args`?"),
        ("job", "job.reachable-from-forks", "reachable-from-forks", "did you mean `job.reached-by-forks`?"),
        ("job", "job.self_hosted", "self_hosted", "did you mean `job.hosted`?"),
        ("job", "job.timeout-minutes <= '30m'", "'30m'", "plain number"),
        ("job", "job.hosted == 'yes'", "'yes'", "`true` or `false`"),
        ("step", "step.action == 'a/b@v1'", "'a/b@v1'", "without the ref"),
        ("command", "command.program != 'pip3'", "'pip3'", "write `pip`"),
        ("command", "command.program != 'pip install'", "'pip install'", "`command.subcommand`"),
        ("command", "contains(command.options, 'quiet')", "'quiet'", "with its dashes"),
        ("command", "contains(command.options, '--index-url=a')", "'--index-url=a'", "`command.option`"),
        ("job", "all(job.services, item.image)", "image", "`job.services.*`"),
        ("job", "format('{1}', job.id)", "'{1}'", "`{0}` is the first"),
        ("job", "not job.name", "job", "write `!`"),
        ("job", "job.id in job.needs", "in", "contains(list, item)"),
        ("job", "matches(job.id, '[[:alpha:]]')", "'[[:alpha:]]'", "no regular expression"),
        ("job", r"matches(job.id, '^(a+ *)+$')", "'^(a+ *)+$'", "hours"),
        ("job", "all(job.steps, " * 3 + "true" + ")" * 3, "job.steps", "nested too deeply"),
        ("jobs", "true", '"jobs"', "did you mean `job`?"),
    ],
)
def test_a_mistake_in_an_expression_is_located(kind, require, place, words):
    problem = problem_in(config(for_=kind, require=require))
    assert problem.span.text == place
    assert words in f"{problem.message}; {problem.help}"


@pytest.mark.parametrize(
    ("entry", "place", "words"),
    [
        ("My Rule: {for: job, require: true}", "My Rule", "write `house/my-rule`"),
        ("house/a:\n    for: job\n    require: ! job.name", "job.name", "YAML drops the leading `!`"),
        ("house/a: {for: job, where: null, require: true}", "where", "must be text"),
        ("house/a: 3", "house/a", "must be a mapping"),
        ("house/a: {for: job}", "house/a", "has no `require`"),
        ("house/a: {for: job, requires: true}", "requires", "did you mean `require`?"),
        ("house/a: {for: job, require: [a]}", "require", "must be text"),
        ("house/a: {for: job, require: true, severity: eror}", "eror", "did you mean `error`?"),
        ("house/a: {for: job, require: true, proof: 3}", "3", "`true` or `false`"),
        ("house/a: {for: job, require: true, message: 'a ${{ job.di }}'}", "di", "no property `di`"),
        ("house/a: {for: job, require: true, examples: {bad: {run: a}}}", "{run: a}", "after `|`"),
        ("house/a: {for: job, require: true, examples: {god: a}}", "god", "did you mean `good`?"),
    ],
)
def test_a_mistake_in_a_key_is_located(entry, place, words):
    problem = problem_in(f"rules:\n  {entry}\n")
    assert problem.span.text == place
    assert words in f"{problem.message}; {problem.help}"


@pytest.mark.parametrize(
    "require",
    [
        r"matches(job.id, '^(\w+\.)+(\s+\S+)*\(a+\)+')",
        "all(workflow.jobs, all(job.steps, all(step.commands, all(command.args, item))))",
        "all(job.services.*, item.image) && job.timeout-minutes < '30' && job.hosted == 'true'",
        "command.program == 'g++' || command.program == 'sha256sum' || contains(command.options, '-k')",
    ],
)
def test_what_only_looks_like_a_mistake(require):
    ((_, problems),) = compiled(config(for_="command", require=require))
    assert problems == []


def test_a_mistake_stops_the_run(tmp_path):
    done = wflint(cwd=lay(tmp_path, "- run: make\n" + config(for_="job", require="job.di")))
    assert (done.returncode, done.stdout) == (2, "")
    assert re.search(r"wflint\.yml:2:\d+: a job has no property `di`", done.stderr)


def test_the_manual_page(tmp_path):
    rule = config(
        for_="job", where="job.name", require="job.if", description="One.\n\nTwo.", examples={"bad": "name: a"}
    )
    page = wflint("explain", "house/mine", cwd=lay(tmp_path, "- run: make\n" + rule)).stdout
    assert page.startswith("# house/mine\n\nOne.\n")
    assert (
        "Two.\n\nOf every job where `job.name`, this house rule requires `job.if`.\n\nBad:\n\n```yaml\nname: a\n"
        in page
    )


def test_the_command_runs_the_examples(tmp_path):
    examples = {
        "bad": ["name: a", "timeout-minutes: 1", "- run: a\n# file: ../a\n"],
        "good": ["timeout-minutes: 1", "name: a", "timeout-minutes: 1\nstesp: []"],
    }
    lay(tmp_path, "- run: make\n" + config(for_="job", require="job.timeout-minutes", message="no", examples=examples))
    done = wflint("test", cwd=tmp_path)
    assert done.returncode == 1
    *lines, invalid, total = done.stdout.splitlines()
    assert lines == [
        "FAIL  house/mine: bad example 2 is not reported",
        "FAIL  house/mine: bad example 3 names the file `../a`; give a path inside the repository",
        "FAIL  house/mine: good example 2 is reported at `test`: no",
    ]
    assert invalid.startswith("FAIL  house/mine: good example 3 is no valid workflow") and "stesp" in invalid
    assert total == "6 examples, 4 failed"
    assert "did you mean `house/mine`?" in wflint("test", "house/mien", cwd=tmp_path).stderr


def test_examples_run_with_the_runners_of_the_config(tmp_path):
    rule = config(for_="job", require="!job.accelerator", examples={"bad": "runs-on: big"})
    done = wflint("test", "house", cwd=lay(tmp_path, f"- run: make\n{rule}runners: {{big: {{accelerator: nvidia}}}}\n"))
    assert (done.returncode, done.stdout) == (0, "ok    house/mine\n1 example, 0 failed\n")


RECIPES = [each for block in re.findall(r"(?ms)^```yaml\n(.*?)^```$", PAGE) for each in compiled(block)]


@pytest.mark.parametrize(("rule", "problems"), RECIPES, ids=[rule and rule.id for rule, _ in RECIPES])
def test_recipe(rule, problems):
    assert problems == []
    tried = list(try_examples(rule, Settings({})))
    assert {each.name.split()[0] for each in tried} == {"bad", "good"}
    assert [each for each in tried if each.complaint] == []


def test_the_manual_and_the_schema_are_in_step():
    assert subprocess.run([sys.executable, ROOT / "scripts/house_page.py", "--check"]).returncode == 0
    assert all(f"| `{name}` |" in PAGE for name in PROPERTIES)
    assert all(re.search(rf"(?m)^\| [^|]*`{key}`", PAGE) for key in KEYS)
    assert len(RECIPES) >= 8
    assert schema("config")["definitions"]["rule"]["properties"].keys() == KEYS.keys()


def test_the_benchmark_has_twenty_rules_and_they_need_no_large_library(tmp_path):
    path = ROOT / "scripts/house_rules.yml"
    assert [problems for _, problems in compiled(path.read_text(encoding="utf-8"))] == [[]] * 20
    program = "import sys, wflint; assert wflint.lint('.', sys.argv[1]); print('jsonschema' in sys.modules)"
    folder = lay(tmp_path, "- run: pip install a")
    assert subprocess.check_output([sys.executable, "-c", program, path], cwd=folder, text=True) == "False\n"


def test_a_merge_key_is_refused_in_the_words_of_a_config(tmp_path):
    rules = "rules:\n  house/a: &a {for: job, require: true}\n  house/b: {<<: *a}\n"
    done = wflint(cwd=lay(tmp_path, "- run: make\n# file: .github/wflint.yml\n" + rules))
    assert "wflint.yml:3:13: a config has no merge key" in done.stderr
