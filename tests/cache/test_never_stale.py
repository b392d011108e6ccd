"""Whatever is done to a repository, the cache gives what a run without it gives."""

import io
import json
import os
import random
from contextlib import chdir, redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from caching import run
from commits import CHECKOUT, commit, job, workflow, write
from harness import MAIN, git, wflint
from samples import BROKEN, CALLEE, CALLER, CLEAN
from wflint.cli.commands import exit_code

TRAIN, CALLS, OTHER = (f".github/workflows/{name}.yml" for name in ("train", "calls", "other"))
CONFIG = ".github/wflint.yml"
STEPS = (
    "run: ./ci/test.sh",
    "run: make -C tools lint",
    "run: pip install -r ci/tools.txt",
    "run: npm ci",
    "uses: ./actions/setup",
)
JOBS = [job(f"j{number}", CHECKOUT, step) for number, step in enumerate(STEPS)]
ACTION = "name: a\ndescription: a\nruns: {using: composite, steps: [{run: make, shell: bash}]}\n"
FILES = {
    MAIN: workflow(*JOBS, on="{push: {paths: ['src/**.cu', 'src/**.py']}}"),
    TRAIN: CALLEE,
    CALLS: CALLER,
    OTHER: CLEAN,
    ".github/workflows/old.yml": BROKEN,
    CONFIG: "extends: ../../shared.yml\nbaseline: baseline.json\n",
    "../shared.yml": "ignore: [pinning]\n",
    "baseline.json": json.dumps({"version": 1, "entries": []}),
    "actions/setup/action.yml": ACTION,
    "ci/test.sh": "#!/bin/sh\nbash ci/lib.sh\n",
    "ci/lib.sh": "echo\n",
    "ci/bad.sh": "bash ci/gone.sh\n",
    "ci/tools.txt": "ruff\n",
    "tools/Makefile": "lint:\n\techo\n",
    "src/model.py": "",
    "src/kernel.cu": "",
    "package.json": '{"dependencies": {"a": "1"}}',
    ".gitignore": "package-lock.json\n",
}


def compared(root, *arguments, **variables):
    """A run with the cache, which must have the result of one without. That is made here, which spares its start."""
    cached, out, error = run(root, *arguments, **variables), io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    environment = patch.dict(os.environ, {name: str(value) for name, value in variables.items()})
    with chdir(root), environment, redirect_stdout(out), redirect_stderr(error):
        code = exit_code(["--no-cache", "--jobs=1", *arguments])
    assert cached.result == (code, out.buffer.getvalue().decode(), error.getvalue())
    return cached


def swapping(name, old, new):
    """An edit that keeps the size and the time, as one within a tick of the clock does."""

    def edit(root):
        path = root / name
        if path.exists():
            text, status = path.read_text(), path.stat()
            path.write_text(text.replace(old, new) if old in text else text.replace(new, old))
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    assert len(old) == len(new)
    return edit


def deleting(name, text=BROKEN):
    return lambda root: write(root, {name: None if (root / name).exists() else FILES.get(name, text)})


def moving(name, other):
    def edit(root):
        source, goal = (name, other) if (root / name).exists() else (other, name)
        (root / source).rename(root / goal)

    return edit


def flip_mode(root):
    script = root / "ci/test.sh"
    script.chmod(script.stat().st_mode ^ 0o111)


def flip_staged_mode(root):
    is_set = git(root, "ls-files", "--stage", "ci/test.sh").startswith("100755")
    git(root, "update-index", f"--chmod={'-' if is_set else '+'}x", "ci/test.sh")


def rewrite_baseline(root):
    if json.loads((root / "baseline.json").read_text())["entries"]:
        write(root, {"baseline.json": FILES["baseline.json"]})
    else:
        wflint("--write-baseline", "baseline.json", cwd=root)


def flip_link(root):
    script = root / "ci/lib.sh"
    was_link = script.is_symlink()
    script.unlink()
    script.write_text("echo\n") if was_link else script.symlink_to("bad.sh")


# Each one changes the report on `FILES`, and undoes itself.
EDITS = {
    "workflow": swapping(OTHER, "needs: build", "needs: biuld"),
    "callee": swapping(TRAIN, "device: {", "dveice: {"),
    "action": swapping("actions/setup/action.yml", "shell", "shlel"),
    "script": swapping("ci/test.sh", "lib", "lbi"),
    "makefile": swapping("tools/Makefile", "lint", "list"),
    "config": swapping(CONFIG, "baseline: baseline.json", "exclude: [old.yml     ]"),
    "extended config": swapping("../shared.yml", "ignore: [pinning]", "profile:   strict"),
    "ignore file": swapping(".gitignore", "lock", "lack"),
    "new workflow": deleting(".github/workflows/new.yml"),
    "new action": deleting("other/action.yml", "runs: {}\n"),
    "requirements": deleting("ci/tools.txt"),
    "filtered file": moving("src/kernel.cu", "kernel.cu"),
    "moved workflow": moving(TRAIN, ".github/workflows/moved.yml"),
    "mode": flip_mode,
    "staged mode": flip_staged_mode,
    "link": flip_link,
    "baseline": rewrite_baseline,
}


def edit_source(root):
    with (root / "src/model.py").open("a") as stream:
        stream.write("a = 1\n")


@pytest.fixture
def root(tmp_path):
    root = write(tmp_path / "app", FILES)
    (root / "ci/test.sh").chmod(0o755)
    commit(root)
    return root


def test_each_kind_of_edit_is_noticed(root):
    usual = run(root, "--format=json").result
    for name, edit in EDITS.items():
        edit(root)
        assert run(root, "--format=json").result != usual, name
        edit(root)
        assert run(root, "--format=json").result == usual, name
    assert run(root, "--format=json").is_hit


@pytest.mark.parametrize("seed", [1, 2])
def test_edits_in_any_order(root, seed):
    chance, results = random.Random(seed), set()
    others = [edit_source, commit, lambda root: git(root, "add", "-A")]
    arguments = [[], ["--format=json", MAIN, CALLS]][seed % 2]
    for edit in chance.sample([*EDITS.values(), *others], 8):
        edit(root)
        first, again = compared(root, *arguments), run(root, *arguments)
        assert (again.result, again.is_hit) == (first.result, True)
        results.add(first.result)
    assert len(results) > 3


@pytest.mark.parametrize("side", [["--staged"], ["--since", "HEAD"]])
def test_successive_commits(root, side):
    chance = random.Random(len(side))
    harmless = [edit_source, lambda root: write(root, {f"src/{chance.random()}.py": ""})]
    telling = [edit for name, edit in EDITS.items() if name != "staged mode"]
    edits = [*chance.sample(telling, 6), *chance.choices(harmless, k=6)]
    chance.shuffle(edits)
    codes, hits = set(), 0
    for edit in edits:
        edit(root)
        git(root, "add", "-A")
        done = compared(root, *side, GIT_INDEX_FILE=".git/index")
        commit(root)
        codes.add(done.result[0])
        hits += done.is_hit
    assert codes == {0, 1}
    assert hits >= 3


@pytest.mark.parametrize("files", [{"notes.txt": None}, {"tasks/action.yml": "- name: of another tool\n"}])
def test_a_change_that_only_raises_new_questions_is_reported_alike(root, files):
    commit(root, {"notes.txt": ""})
    for name in root.glob(".github/workflows/*"):
        name.write_text(name.read_text().replace("minutes: 5", "minutes: 6"))
    git(root, "add", "-A")
    run(root, "--staged")
    commit(root)
    git(write(root, files), "add", "-A")
    assert compared(root, "--staged").result[0] == 0


def test_an_index_of_the_commits_own_is_the_one_that_is_judged(root):
    edit_source(root)
    git(root, "add", "-A")
    assert [run(root, "--staged").is_hit for _ in range(2)] == [False, True]
    index = root / ".git/index"
    usual = index.read_bytes()
    git(write(root, {OTHER: BROKEN}), "add", "-A")
    index.rename(root / ".git/next-index-1.lock")
    index.write_bytes(usual)
    assert compared(root, "--staged", GIT_INDEX_FILE=root / ".git/next-index-1.lock").result[0] == 1
    assert compared(root, "--staged").result[0] == 0


@pytest.mark.parametrize("side", [["--staged"], ["--since", "HEAD"]])
def test_checking_an_old_record_leaves_no_gap_in_the_new_one(tmp_path, side):
    """Without findings the old side is not linted, so only the new side's questions are recorded."""
    root = write(tmp_path / "app", {MAIN: CLEAN})
    commit(root)
    other_tools = {"tasks/action.yml": "- name: of another tool\n"}
    for files, code in (({"a.txt": ""}, 0), (other_tools, 0), ({"b/action.yml": "runs: {}\n"}, 1)):
        git(write(root, files), "add", "-A")
        assert compared(root, *side).result[0] == code
        commit(root)


@pytest.mark.parametrize("edit", [{"ci/real": "bash ci/gone.sh\n"}, {".gitignore": "other\n"}])
def test_a_file_that_is_read_under_another_name_counts_at_each_try(root, edit):
    write(root, {"ci/lib.sh": None, "ci/real": "echo\n"})
    (root / "ci/lib.sh").symlink_to("real")
    commit(root)
    git(write(root, edit), "add", "-A")
    assert [compared(root, "--staged").is_hit for _ in range(2)] == [False, False]
