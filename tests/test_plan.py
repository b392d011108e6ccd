"""`wflint plan`: its figures through the JSON view, then each view's own promises."""

import json
from html.parser import HTMLParser
from itertools import combinations

import pytest

from harness import git, lay, wflint
from wflint.engine.linting import Options
from wflint.engine.planning import plan_target
from wflint.engine.targets import find_targets
from wflint.report.plan import FORMATS, PlanReport, render
from wflint.report.plan.layout import BOX_HEIGHT, BOX_WIDTH, lay_out

STEPS = "steps: [{run: make}]"
PIPELINE = """
on:
  push: {branches: [main], tags: ["v*"]}
  pull_request:
jobs:
  lint: {runs-on: ubuntu-latest, timeout-minutes: 30, steps: [{run: make}]}
  test:
    needs: lint
    strategy: {matrix: {runner: [small, big]}}
    uses: ./.github/workflows/test.yml
    with: {runner: "${{ matrix.runner }}"}
    secrets: {token: "${{ secrets.HF_TOKEN }}"}
  release:
    needs: test
    if: startsWith(github.ref, 'refs/tags/')
    runs-on: ubuntu-latest
    steps: [{run: make}]
# file: .github/workflows/test.yml
on:
  workflow_call:
    inputs: {runner: {type: string}}
    secrets: {token: {}, other: {}}
jobs:
  gpu:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: ${{ inputs.runner == 'big' && 120 || 60 }}
    steps:
      - run: make
        if: inputs.runner == 'big'
        env: {A: "${{ secrets.token }}", B: "${{ secrets.other }}"}
# file: .github/wflint.yml
runners:
  small: {accelerator: nvidia, model: L4, count: 1, cost-per-hour: 1}
  big: {accelerator: nvidia, model: H100, count: 8, cost-per-hour: 30}
  ubuntu-latest: {cost-per-hour: 0.5}
"""


def make(folder, text, event=None, ref=None, **inputs):
    (target,) = find_targets([lay(folder, text)])
    return plan_target(target, Options(), event, ref, inputs)


def as_json(*arguments, **options):
    return json.loads(render(PlanReport(make(*arguments, **options), []), "json"))


def runs_of(document):
    return {run["name"]: run for each in document["workflows"] for job in each["jobs"] for run in job["runs"]}


def test_calls_and_matrices_are_expanded_and_added_up(tmp_path):
    plan = as_json(tmp_path, PIPELINE, ref="main")
    keys = ("status", "runner", "accelerators", "timeout_minutes", "secrets")
    assert {name: [run[key] for key in keys] for name, run in runs_of(plan).items()} == {
        "lint": ["runs", "ubuntu-latest", "none", 30, []],
        "test (runner: small) / gpu": ["runs", "small", "1 x L4", 60, []],
        "test (runner: big) / gpu": ["runs", "big", "8 x H100", 120, ["HF_TOKEN"]],
        "release": ["skipped", None, None, None, []],
    }
    assert [plan[key]["total"] for key in ("runner_hours", "accelerator_hours", "cost")] == [3.5, 17, 61.25]
    assert plan["longest_path"]["minutes"]["total"] == 150
    assert plan["longest_path"]["jobs"] == ["ci.yml:lint", "ci.yml:test/gpu"]
    after = {job["id"]: job["after"] for job in plan["workflows"][0]["jobs"]}
    assert after == {"lint": [], "test": ["lint"], "test/gpu": ["test"], "release": ["test/gpu"]}


@pytest.mark.parametrize(
    ("event", "ref", "workflow", "release"),
    [
        ("push", "refs/tags/v1", "runs", "runs"),
        ("push", "refs/heads/main", "runs", "skipped"),
        ("push", None, "may run", "may run"),
        ("push", "topic", "skipped", None),
        ("pull_request", "main", "runs", "skipped"),
    ],
)
def test_the_ref_decides_filters_and_conditions(tmp_path, event, ref, workflow, release):
    plan = as_json(tmp_path, PIPELINE, event, ref)
    assert plan["workflows"][0]["status"] == workflow
    assert runs_of(plan).get("release", {}).get("status") == release


@pytest.mark.parametrize(
    ("job", "totals"),
    [
        ("runs-on: mystery", [6, None, 360]),
        ("timeout-minutes: ${{ fromJSON(vars.LIMIT) }}", [None, 0, None]),
        ("timeout-minutes: ${{ vars.LONG && 120 || 60 }}", [2, 0, 120]),
        ("timeout-minutes: 600", [6, 0, 360]),
        ("strategy:\n  matrix: ${{ fromJSON(vars.MATRIX) }}", [None, 0, 360]),
        ("uses: acme/ci/.github/workflows/test.yml@v1", [None, None, None]),
        ("timeout-minutes: 60\nstrategy: {max-parallel: 2, matrix: {n: [1, 2, 3]}}", [3, 0, 120]),
        ("on: [push\n", [None, None, None]),
    ],
)
def test_what_is_unknown_is_never_zero(tmp_path, job, totals):
    plan = as_json(tmp_path, job + "\n")
    amounts = (plan["runner_hours"], plan["accelerator_hours"], plan["longest_path"]["minutes"])
    assert [amount["total"] for amount in amounts] == totals
    assert plan["cost"]["total"] is None


def test_the_table_says_what_it_could_not_count(tmp_path):
    jobs = f"jobs:\n  a: {{runs-on: mystery, {STEPS}}}\n  b: {{uses: acme/ci/.github/workflows/b.yml@v1}}\n"
    table = render(PlanReport(make(tmp_path, jobs), []), "table")
    assert "Runner hours:      6, and unknown for 1 job" in table
    assert "Accelerator hours: unknown for 2 jobs" in table
    assert "Cost" not in table


def test_a_pull_request_knows_its_base_and_a_clone_its_repository(tmp_path):
    text = "on: pull_request\nif: github.base_ref == 'main' && github.repository_owner == 'Acme'\n"
    assert runs_of(as_json(tmp_path, text, ref="main"))["test"]["status"] == "may run"
    git(tmp_path, "init")
    git(tmp_path, "remote", "add", "origin", "https://example.com/acme/models.git")
    assert [runs_of(as_json(tmp_path, text, ref=ref))["test"]["status"] for ref in ("main", "dev")] == [
        "runs",
        "skipped",
    ]


def test_workflows_that_follow_are_planned_after_their_leader(tmp_path):
    follower = "# file: .github/workflows/after.yml\non: {workflow_run: {workflows: [CI]}}\n"
    jobs = f"jobs:\n  a: {{runs-on: ubuntu-latest, timeout-minutes: 10, {STEPS}}}\n"
    plan = as_json(tmp_path, f"name: CI\n{jobs}{follower}{jobs}")
    assert [(each["event"], each["status"]) for each in plan["workflows"]] == [
        ("push", "runs"),
        ("workflow_run", "may run"),
    ]
    assert (plan["longest_path"]["minutes"]["total"], plan["longest_path"]["jobs"]) == (20, ["ci.yml:a", "after.yml:a"])


MANUAL = """
on:
  workflow_dispatch:
    inputs:
      sizes: {default: "[1]"}
      slow: {type: boolean}
strategy:
  matrix: {size: "${{ fromJSON(inputs.sizes) }}"}
"""


def test_inputs_shape_the_matrix(tmp_path):
    assert list(runs_of(as_json(tmp_path, MANUAL))) == ["test (size: 1)"]
    assert list(runs_of(as_json(tmp_path, MANUAL, sizes="[2, 4]"))) == ["test (size: 2)", "test (size: 4)"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--event", "psuh"], "did you mean `push`"),
        (["--input", "size=1"], "did you mean `sizes`"),
        (["--input", "slow=yes"], "takes `true` or `false`"),
        (["--input", "slow"], "NAME=VALUE"),
        (["--event", "push", "--input", "slow=true"], "takes no inputs"),
        (["nowhere"], "no such file"),
    ],
)
def test_bad_usage_is_named(tmp_path, arguments, words):
    done = wflint("plan", *arguments, cwd=lay(tmp_path, MANUAL))
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "text",
    [
        "on: release\njobs: {}\n# file: .github/workflows/b.yml\n",
        "jobs: {}\n",
        "jobs: {a: 1, b: [], '': {needs: a}, a/b: {uses: 3}}\n",
        f"jobs: {{a: {{needs: a, {STEPS}}}}}\n",
        "on: [push, workflow_call]\nuses: ./.github/workflows/ci.yml\n",
        "strategy: {max-parallel: -1, matrix: {a: []}}\ntimeout-minutes: .inf\nruns-on: []\n",
    ],
)
def test_broken_workflows_still_give_a_plan(tmp_path, text, format):
    assert "push" in render(PlanReport(make(tmp_path, text, "push"), []), format)


TOKEN = "ghp_" + "a1B2" * 9
MARKUP = rf"""
name: "</title><script>alert(1)</script>\"] --> x"
jobs:
  "<img src=x onerror=alert(1)>":
    name: "\e[31m##[error]{TOKEN} `a` <b>b</b>\n::warning::x"
    runs-on: ["\"><svg onload=alert(1)>", {TOKEN}]
    needs: "<i>nobody</i>"
    steps: [{{run: make}}]
"""


@pytest.mark.parametrize("format", FORMATS)
def test_text_from_a_file_stays_text_and_credentials_are_masked(tmp_path, format):
    output = render(PlanReport(make(tmp_path, MARKUP), []), format)
    assert not [part for part in ("\x1b", "##[", "\n::", TOKEN[:12], TOKEN[-12:]) if part in output]
    if format == "mermaid":
        labels = [line.partition('["')[2].rpartition('"]')[0].replace("<br>", "") for line in output.splitlines()]
        assert not set("".join(labels)) & set('"<>`[]')


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_the_page_is_self_contained_and_marks_findings_on_their_job(tmp_path):
    assert wflint("plan", "--format", "html", "-o", "plan.html", cwd=lay(tmp_path, MARKUP)).returncode == 0
    page = Page((tmp_path / "plan.html").read_text(encoding="utf-8"))
    assert not {tag for tag, _ in page.elements} & {"script", "img", "link", "b", "i"}
    assert not [name for _, attributes in page.elements for name in attributes if name.startswith(("on", "src"))]
    links = {attributes["href"] for _, attributes in page.elements if "href" in attributes}
    assert links <= {"#" + attributes["id"] for _, attributes in page.elements if "id" in attributes}
    assert "mark error" in [attributes.get("class") for _, attributes in page.elements]
    assert "<img src=x onerror=alert(1)>" in page.text
    assert "needs/unknown-job" in page.text


def test_no_box_covers_another_or_an_edge(tmp_path):
    needs = {"a": [], "b": ["a"], "c": ["b"], "d": ["b"], "e": [], "f": ["a", "c", "e"], "g": ["d", "e"]}
    jobs = "".join(f"  {id}: {{needs: {before}, runs-on: ubuntu-latest, {STEPS}}}\n" for id, before in needs.items())
    layout = lay_out(make(tmp_path, "jobs:\n" + jobs).workflows[0])
    assert ("a", "f") not in layout.edges
    assert len(layout.edges["e", "f"]) == 6
    for (x1, y1), (x2, y2) in combinations(layout.boxes.values(), 2):
        assert abs(x1 - x2) > BOX_WIDTH or abs(y1 - y2) > BOX_HEIGHT
    for x, y in (point for points in layout.edges.values() for point in points[1:-1]):
        assert not any(
            left <= x <= left + BOX_WIDTH and top <= y <= top + BOX_HEIGHT for left, top in layout.boxes.values()
        )


def test_the_page_of_one_workflow_has_the_findings_of_its_callees(tmp_path):
    lay(tmp_path, PIPELINE.replace("  gpu:\n", "  gpu:\n    needs: nobody\n"))
    assert "needs/unknown-job" in wflint("plan", ".github/workflows/ci.yml", "--format", "html", cwd=tmp_path).stdout


def test_the_page_lists_its_workflows_only_if_there_are_several(tmp_path):
    lay(tmp_path, PIPELINE)
    assert "<th>Workflow</th>" not in wflint("plan", "--format", "html", cwd=tmp_path).stdout
    (tmp_path / ".github/workflows/other.yml").write_text(
        f"on: push\njobs:\n  a: {{runs-on: ubuntu-latest, {STEPS}}}\n"
    )
    assert "<th>Workflow</th>" in wflint("plan", "--format", "html", cwd=tmp_path).stdout


def test_the_page_has_each_event_folds_calls_and_says_why_a_job_is_skipped(tmp_path):
    page = Page(wflint("plan", "--ref", "main", "--format", "html", cwd=lay(tmp_path, PIPELINE)).stdout)
    inputs = [(attributes["type"], "checked" in attributes) for tag, attributes in page.elements if tag == "input"]
    assert inputs == [("radio", True), ("checkbox", False), ("radio", False), ("checkbox", False)]
    ids = [attributes["id"] for _, attributes in page.elements if "id" in attributes]
    assert len(ids) == len(set(ids))
    boxes = [each for _, each in page.elements if each.get("class", "").startswith("job ")]
    assert len(boxes) == 2 * (3 + 4)
    assert "Plan of pull_request for main" in page.text
    assert "its condition is false: startsWith(github.ref, 'refs/tags/') is false" in page.text
