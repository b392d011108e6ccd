import json
import os
import subprocess
import sys

import pytest

from commits import CHECKOUT, commit, findings, job, rules, workflow, write
from harness import MAIN, git, wflint
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE

SCRIPTED = {MAIN: workflow(job("a", CHECKOUT, "run: bash ci/test.sh")), "ci/test.sh": "make\n", "ci/other.sh": ""}
TRAIN = ".github/workflows/train.yml"
UNTOUCHED = "touches nothing that wflint reads"


@pytest.mark.parametrize("how", ["rm", "git rm", "commit"])
def test_deleting_a_script_breaks_a_line_that_did_not_change(tmp_path, how):
    base = commit(tmp_path, SCRIPTED)
    write(tmp_path, {"ci/test.sh": None})
    {"rm": lambda: None, "git rm": lambda: git(tmp_path, "add", "-A"), "commit": lambda: commit(tmp_path)}[how]()
    assert rules(tmp_path, "--since", base) == ["paths/missing-file"]


def test_the_old_side_is_the_merge_base(tmp_path):
    commit(tmp_path, {MAIN: BROKEN})
    git(tmp_path, "branch", "topic")
    commit(tmp_path, {MAIN: CLEAN})
    git(tmp_path, "checkout", "topic")
    done = wflint("--since", "main", cwd=write(tmp_path, {MAIN: "# moved\n" + BROKEN}))
    assert (done.returncode, done.stdout) == (0, "Nothing new or worse since main. 1 older finding not shown.\n")


def test_nothing_is_written_and_no_filter_runs(tmp_path):
    app = tmp_path / "app"
    commit(app, {MAIN: CLEAN, ".gitattributes": "* filter=spy\n", "a.txt": "a"})
    for key in ("clean", "smudge"):
        git(app, "config", f"filter.spy.{key}", f"touch '{tmp_path}/ran'; cat")
    git(app, "config", "filter.spy.required", "true")
    write(app, {MAIN: BROKEN, "a.txt": "b"})
    os.utime(app / ".git/index", (1, 1))  # so git trusts no file's time, and compares the contents

    def state():
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in tmp_path.rglob("*")}

    before = state()
    assert (rules(app, "--since", "HEAD"), rules(app, "--staged")) == ([RULE], [])
    assert wflint("review", cwd=app).returncode == 1
    assert state() == before


def test_in_a_first_commit_everything_is_new(tmp_path):
    git(write(tmp_path, {MAIN: BROKEN}), "init")
    assert rules(tmp_path, "--since", "HEAD") == [RULE]
    git(tmp_path, "add", "-A")
    assert rules(tmp_path, "--staged") == [RULE]
    commit(tmp_path)
    assert [rules(tmp_path, "--since", ref) for ref in ("HEAD^", "0" * 40, "HEAD")] == [[RULE], [RULE], []]


@pytest.mark.parametrize("ref", ["origin/main", "main", "HEAD~1", "{base}"])
def test_the_command_that_an_error_names_fetches_the_base(tmp_path, ref):
    remote, clone = tmp_path / "remote", tmp_path / "clone"
    ref = ref.format(base=commit(remote, {MAIN: CLEAN}))
    git(remote, "checkout", "-b", "topic")
    commit(remote, {MAIN: BROKEN})
    git(tmp_path, "clone", "--depth=1", remote.as_uri(), clone)
    done = wflint("--since", ref, cwd=clone)
    assert (done.returncode, done.stdout) == (2, "")
    git(clone, *done.stderr.split("`")[-2].split()[1:])
    assert rules(clone, "--since", ref) == [RULE]


def test_a_shallow_clone_with_both_tips_but_not_their_base(tmp_path):
    remote, clone = tmp_path / "remote", tmp_path / "clone"
    commit(remote, {MAIN: CLEAN})
    git(remote, "checkout", "-b", "topic")
    commit(remote, {MAIN: BROKEN})
    git(tmp_path, "clone", "--depth=1", "--no-single-branch", remote.as_uri(), clone)
    done = wflint("--since", "origin/main", cwd=clone)
    assert done.returncode == 2
    assert "`git fetch --unshallow`" in done.stderr


def test_a_partial_clone_is_not_filled_behind_the_users_back(tmp_path):
    remote, clone = tmp_path / "remote", tmp_path / "clone"
    commit(remote, {MAIN: CLEAN})
    commit(remote, {MAIN: BROKEN})
    git(remote, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", remote.as_uri(), clone)
    done = wflint("--since", "HEAD^", cwd=clone)
    assert done.returncode == 2
    git(clone, *done.stderr.split("`")[-2].split()[1:])
    assert rules(clone, "--since", "HEAD^") == [RULE]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--since", "--help"], "is no commit"),
        (["--since", ""], "needs a branch"),
        (["--since", "HEAD~5"], "before the first commit"),
        (["--since", "HEAD", "--write-baseline", "b.json"], "cannot be used with"),
        (["--staged", "--fix"], "cannot be used with"),
    ],
)
def test_bad_usage(tmp_path, arguments, words):
    commit(tmp_path, {MAIN: CLEAN})
    done = wflint(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert words in done.stderr


def test_without_git_there_is_no_change(tmp_path):
    done = wflint("--since", "HEAD", cwd=write(tmp_path, {MAIN: CLEAN}))
    assert done.returncode == 2
    assert "no change to judge" in done.stderr


def test_each_side_has_its_own_config_unless_the_old_one_is_broken(tmp_path):
    commit(tmp_path, {MAIN: BROKEN, ".github/wflint.yml": "ignore: [needs]\n"})
    assert rules(write(tmp_path, {".github/wflint.yml": "ignore: []\n"}), "--since", "HEAD") == [RULE]
    commit(tmp_path, {".github/wflint.yml": "ignore: [\n"})
    assert rules(write(tmp_path, {".github/wflint.yml": "ignore: []\n"}), "--since", "HEAD") == []


def test_the_ref_is_resolved_in_each_repository_and_in_a_subfolder(tmp_path):
    commit(tmp_path / "a", {MAIN: BROKEN})
    commit(tmp_path / "b", {f"inner/{MAIN}": CLEAN})
    write(tmp_path, {f"a/{MAIN}": "#\n" + BROKEN, f"b/inner/{MAIN}": BROKEN})
    assert [each["path"] for each in findings(tmp_path, "--since", "HEAD", "a", "b/inner")] == [f"b/inner/{MAIN}"]


def test_a_named_file_is_matched_with_its_former_name(tmp_path):
    commit(tmp_path, {MAIN: BROKEN})
    assert rules(write(tmp_path, {MAIN: None, TRAIN: BROKEN}), "--since", "HEAD", TRAIN) == []


def test_deleting_the_last_workflow_passes(tmp_path):
    commit(tmp_path, {MAIN: BROKEN})
    assert rules(write(tmp_path, {MAIN: None}), "--since", "HEAD") == []


def test_the_sarif_file_stays_complete(tmp_path):
    commit(tmp_path, {MAIN: BROKEN})
    assert rules(tmp_path, "--since", "HEAD", "--sarif", "all.sarif") == []
    assert [each["ruleId"] for each in json.loads((tmp_path / "all.sarif").read_text())["runs"][0]["results"]] == [RULE]


def test_only_new_findings_are_fixed(tmp_path):
    stale = "# wflint: ignore-file[needs/cycle]\n" + CLEAN
    commit(tmp_path, {MAIN: stale})
    assert wflint("--since", "HEAD", "--fix", cwd=write(tmp_path, {TRAIN: stale})).returncode == 0
    assert [(tmp_path / name).read_text() for name in (MAIN, TRAIN)] == [stale, CLEAN]


def test_staged_means_the_index(tmp_path):
    commit(tmp_path, {MAIN: CLEAN})
    git(write(tmp_path, {MAIN: CALLER, TRAIN: CALLEE}), "add", MAIN)
    assert rules(tmp_path, "--since", "HEAD") == []
    git(tmp_path, "add", "--intent-to-add", TRAIN)
    assert rules(write(tmp_path, {MAIN: CLEAN}), "--staged") == ["reusable/missing-workflow"]


@pytest.mark.parametrize("side", [("--since", "HEAD"), ("--staged",)])
def test_prose_needs_no_dry_run(tmp_path, side):
    commit(tmp_path, {MAIN: BROKEN, "README.md": "a"})
    git(write(tmp_path, {"README.md": "b"}), "add", "-A")
    command = [sys.executable, "-v", "-m", "wflint", "--no-cache", *side]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert UNTOUCHED in done.stdout
    assert "wflint_rules.needs" not in done.stderr


def test_any_file_that_the_last_run_did_not_read_needs_no_dry_run(tmp_path):
    def is_skipped(files):
        command = [sys.executable, "-v", "-m", "wflint", "--since", "HEAD"]
        done = subprocess.run(command, cwd=write(tmp_path, files), capture_output=True, text=True)
        commit(tmp_path)
        assert (UNTOUCHED in done.stdout) == ("src/model.py" in files)
        return "wflint_rules.needs" not in done.stderr

    # To tell who needs the secret, the analysis reads the script.
    steps = (CHECKOUT, "run: pip install .", "run: pytest", "run: bash ci/test.sh")
    secret = ("timeout-minutes: 5", "env: {KEY: '${{ secrets.KEY }}'}")
    commit(tmp_path, SCRIPTED | {MAIN: workflow(job("a", *steps, keys=secret)), "src/model.py": ""})
    edits = [
        {"src/model.py": "a = 1"},  # nothing is known of this repository yet
        {"src/model.py": "a = 2"},
        {"ci/test.sh": "deploy $KEY\n"},
        {"src/model.py": "a = 3"},
        {"ci/test.sh": None},
    ]
    assert list(map(is_skipped, edits)) == [False, True, False, True, False]


LOST = "change/lost-producer"
OWN_MACHINE = "[self-hosted, linux]"


def deploying(id, *keys, step='run: deploy --region "$REGION"'):
    return workflow(job(id, step, runner=OWN_MACHINE, keys=("timeout-minutes: 5", *keys)))


@pytest.mark.parametrize(("path", "id"), [(MAIN, "a"), (MAIN, "renamed"), (TRAIN, "a"), (TRAIN, "renamed")])
def test_a_lost_variable_is_found_through_renames_and_only_in_a_change(tmp_path, path, id):
    commit(tmp_path, {MAIN: deploying("a", "env: {REGION: eu}")})
    git(write(tmp_path, {MAIN: None} | {path: deploying(id)}), "add", "-A")
    assert (rules(tmp_path, "--since", "HEAD"), rules(tmp_path, "--staged")) == ([LOST], [LOST])
    assert LOST not in rules(tmp_path)


def test_a_lost_producer_replaces_a_note_and_gives_way_to_a_warning(tmp_path):
    def gpu_job(id, options, step):
        container = f"container: {{image: 'acme/train:1', options: '{options}'}}"
        return job(id, step, runner="[self-hosted, gpu]", keys=("timeout-minutes: 5", container))

    for step, rule in [("run: pytest", LOST), ("run: nvidia-smi", "gpu/not-passed-to-container")]:
        twin = gpu_job("twin", "--gpus all", "run: make")
        commit(tmp_path, {MAIN: workflow(twin, gpu_job("a", "--gpus all --ipc host", step))})
        write(tmp_path, {MAIN: workflow(twin, gpu_job("a", "--ipc host", step))})
        assert "gpu/not-passed-to-container" in rules(tmp_path)
        assert rules(tmp_path, "--since", "HEAD") == [rule]


def test_a_deletion_is_not_taken_as_untouched_where_no_other_rule_asks_for_the_file(tmp_path):
    steps = CHECKOUT, "run: pip install -r ci/tools.txt"
    commit(tmp_path, {MAIN: workflow(job("a", *steps)), "ci/tools.txt": "ruff\n", "LICENSE": "a"})
    arguments = "--since", "HEAD", "--select", LOST
    assert rules(write(tmp_path, {"LICENSE": "b"}), *arguments) == []
    assert rules(write(tmp_path, {"ci/tools.txt": None}), *arguments) == [LOST]


@pytest.mark.parametrize(
    ("name", "new"), [("notes.txt", []), ("docs/guide.txt", []), ("src/a.py", ["paths/dead-filter"])]
)
def test_a_new_file_leaves_old_findings_old_and_its_deletion_may_not(tmp_path, name, new):
    text = workflow(job("a", CHECKOUT, "run: bash ci/gone.sh"), on="{push: {paths: ['**.py']}}")
    commit(tmp_path, {MAIN: text, "ci/other.sh": ""})
    done = wflint("--no-cache", "--since", "HEAD", cwd=write(tmp_path, {name: ""}))
    assert (done.returncode, done.stdout.startswith("Nothing new or worse")) == (0, True)
    commit(tmp_path)
    assert rules(write(tmp_path, {name: None}), "--no-cache", "--since", "HEAD") == new
