"""What `docs/api.md` promises to plugins. Nothing may be taken from these lists."""

import inspect
import re
from operator import attrgetter

import pytest

import wflint
from harness import ROOT, facts_of
from wflint import api

NAMES = """
AbsentAction Action Cache Call Collision CommandFaults Definition Dependency Dispatch Edit EmptyRead Expression Facts
Field FileHash Finding Fix ForkCode Gate Group ImageBuild Input Install Job JobDevices JobRun KeyGap Label LostFailure
NamedTask NeededFile NeededFolder NeededVariable Origin OriginKind OutputRead PathPattern Prerequisite Problem
RacingOutput Reach RequiredCheck Requirement RestoredCache Rule RunnerLabel Schedule Secret SetOutput SetupCache
Severity SharedSecret Span Stack StartedContainer Step StepRun Suppression Text Timeout TokenGrant TokenNeed
TokenPublish Transfer UnpinnedImage UnsafeDownload Untrusted Unvetted Upload UseProgram UsedAction Value VariableRead
Wait Workflow WorkflowRun Workspace code has_script in_words listing nearest plural rule start_shellcheck
uses_project_files
"""
EXAMPLE = """
- uses: actions/checkout@v6
- run: make
# file: action.yml
runs: {using: composite, steps: []}
"""
PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")
PROMISED = re.findall(r"(?m)^\| `(\w+)` \| (.*) \|$", PAGE.partition("## What is promised")[2].partition("\n## ")[0])


def test_the_exported_names():
    assert sorted(api.__all__) == NAMES.split()
    assert all(hasattr(api, name) for name in api.__all__)


def test_the_parameters():
    assert " ".join(inspect.signature(api.rule).parameters).startswith(
        "id severity only strict security voids_text yields_to aliases needs starts one_decision"
    )
    assert " ".join(api.Finding._fields).startswith("message span help related severity fix trail key places")


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    facts, workflow = facts_of(tmp_path_factory.mktemp("api"), EXAMPLE)
    (job,) = workflow.all_jobs
    (run,) = facts.runs(job.steps[1])
    return [
        *(facts, workflow, facts.repository.definition(facts.repository.root / "action.yml"), job, job.steps[0]),
        *(job.span, run, run.job_run, run.step.run, run.value(run.step.run), *api.UseProgram.each(run)),
        *(api.Finding("", job.span, ""), api.Fix.safe("", run.step.run.replace("x"))),
    ]


def test_the_promised_members_exist(examples):
    assert len(PROMISED) == len(examples)
    for name, members in PROMISED:
        (example,) = (each for each in examples if isinstance(each, getattr(api, name)))
        attrgetter(*re.findall(r"`([\w.]+)`", members))(example)


def test_the_package_is_marked_as_typed():
    assert (ROOT / "lint" / wflint.__name__ / "py.typed").is_file()
