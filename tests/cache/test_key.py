"""What a result depends on besides the repository's files."""

import ast
import os
import pty
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import wflint as package
from caching import compared, run
from commits import commit, write
from harness import MAIN, git, wflint
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE
from wflint import disk, readings
from wflint.engine.cache import installation
from wflint.engine.cache.entry import Entry
from wflint.project.git_questions import ignored

TRAIN = ".github/workflows/train.yml"
REMOTE_CALLER = CALLER.replace(f"./{TRAIN}", f"acme/shared/{TRAIN}@v1")


@pytest.fixture
def app(tmp_path):
    commit(tmp_path / "app", {MAIN: BROKEN})
    return tmp_path / "app"


def test_files_are_written_again(app, tmp_path):
    out = tmp_path / "out"
    arguments = "--format=concise", "--statistics", "--sarif", out / "a.sarif", "--markdown", out / "a.md"
    first = run(app, *arguments)
    written = {path: path.read_bytes() for path in out.iterdir()}
    shutil.rmtree(out)
    again = run(app, *arguments)
    assert (again.is_hit, again.result, len(written)) == (True, first.result, 2)
    assert {path: path.read_bytes() for path in out.iterdir()} == written
    shutil.rmtree(out)
    out.write_text("")
    assert "cannot write" in compared(app, *arguments).result[2]
    out.unlink()
    (out / "a.md").mkdir(parents=True)
    assert "is a directory" in compared(app, *arguments).result[2]


def test_arguments_and_the_current_folder(app):
    runs = [run(app), run(app / ".github"), run(app, "--ignore", RULE)]
    assert len({each.result for each in runs}) == 3


def test_colour_follows_the_terminal_and_the_environment(app):
    def is_coloured(**variables):
        ours, theirs = pty.openpty()
        env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
        subprocess.run([sys.executable, "-m", "wflint"], cwd=app, env=env, stdout=theirs)
        shown = os.read(ours, 4096)
        os.close(ours), os.close(theirs)
        return b"\x1b[" in shown

    assert "\x1b[" not in wflint(cwd=app).stdout
    assert [is_coloured(), is_coloured(NO_COLOR="1"), is_coloured(), is_coloured(TERM="dumb")] == [1, 0, 1, 0]
    assert "\x1b[" not in wflint(cwd=app).stdout


def test_text_is_written_in_the_encoding_of_the_console_of_today(app):
    assert "é" in run(write(app, {MAIN: BROKEN.replace("biuld", "buéld")})).result[1]
    done = compared(app, PYTHONIOENCODING="ascii")
    assert done.is_hit and "bu?ld" in done.result[1]


def test_another_repositorys_refs_and_our_own_name(app, tmp_path):
    shared = tmp_path / "shared"
    commit(shared, {TRAIN: CALLEE})
    git(shared, "tag", "v1")
    write(app, {MAIN: REMOTE_CALLER, TRAIN: CALLEE.replace("device", "other")})
    arguments = "--repo", f"acme/shared={shared}", "--select", "reusable"
    assert [(each.is_hit, each.result[0]) for each in (run(app, *arguments), run(app, *arguments))] == [(0, 0), (1, 0)]
    git(app, "remote", "add", "origin", "https://example.com/acme/shared")
    assert run(app, *arguments).result[0] == 1
    git(app, "remote", "remove", "origin")
    assert run(app, *arguments).result[0] == 0
    commit(shared, {TRAIN: CALLEE.replace("device", "other")})
    git(shared, "tag", "--force", "v1")
    assert run(app, *arguments).result[0] == 1


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_of_many_repositories_only_those_that_changed_are_linted(tmp_path, jobs):
    house = "rules: {house/named: {for: job, require: job.name, message: name it}}\nbaseline: old.json\n"
    commit(tmp_path / "org/a", {MAIN: BROKEN, ".github/wflint.yml": house, TRAIN: BROKEN})
    wflint("--write-baseline", "old.json", MAIN, cwd=tmp_path / "org/a")
    commit(tmp_path / "org/b", {MAIN: REMOTE_CALLER, TRAIN: BROKEN.replace("run: make test", "run: echo 'a")})
    commit(tmp_path / "org/shared", {TRAIN: CALLEE})
    git(tmp_path / "org/shared", "remote", "add", "origin", "https://example.com/acme/shared")
    arguments = jobs, "--working-trees", "a", "b", "shared"
    first = run(tmp_path / "org", "--format=sarif", *arguments)
    assert first.result[0] == 1 and run(tmp_path / "org", "--format=sarif", *arguments).is_hit
    in_other_words = compared(tmp_path / "org", "--format=json", *arguments)
    assert "tree_sitter" in first.imported - in_other_words.imported
    write(tmp_path / "org/shared", {TRAIN: CALLEE.replace("device", "other")})
    edited = compared(tmp_path / "org", "--format=sarif", *arguments)
    assert edited.result != first.result
    write(tmp_path / "org/a", {TRAIN: None})  # its entry was only recalled by the last run, and still counts
    assert compared(tmp_path / "org", "--format=sarif", *arguments).result != edited.result


def test_what_a_fork_reads_counts(app):
    padding = "# a comment that makes the file worth a process of its own\n" * 250
    steps = "- uses: actions/checkout@v7\n      - run: make -C tools lint"
    files = {MAIN: CLEAN + padding, TRAIN: CLEAN.replace("- run: make test", steps) + padding}
    commit(app, files | {"tools/Makefile": "lint:\n\techo\n"})
    before = run(app, "-j2")
    assert run(write(app, {"tools/Makefile": "list:\n\techo\n"}), "-j2").result != before.result


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs ShellCheck")
def test_shellcheck_and_its_options(app, tmp_path):
    write(app, {MAIN: CLEAN.replace("make test", "rm $1")})
    arguments = "--shellcheck", "--select=shell/shellcheck"
    assert "SC2086" in run(app, *arguments).result[1] and run(app, *arguments).is_hit
    (only_git := tmp_path / "bin").mkdir()
    (only_git / "git").symlink_to(shutil.which("git"))
    assert "not on PATH" in run(app, *arguments, PATH=only_git).result[2]
    assert "SC2086" not in run(app, *arguments, SHELLCHECK_OPTS="-e SC2086").result[1]


def test_the_versions_of_other_packages(app, tmp_path):
    (info := tmp_path / "site/pyflakes-3.0.dist-info").mkdir(parents=True)
    path = os.pathsep.join([*filter(None, [os.environ.get("PYTHONPATH")]), str(info.parent)])
    assert [run(app, PYTHONPATH=path).is_hit for _ in range(2)] == [False, True]
    info.rename(info.with_name("pyflakes-3.1.dist-info"))
    assert not run(app, PYTHONPATH=path).is_hit


def test_our_own_code_and_data(tmp_path):
    def stamps():
        return installation.stamps_under([str(tmp_path)], settled_before=time.time_ns() + 10**9)

    write(tmp_path, {"data/a.json": "1", "b.py": ""})
    assert installation.stamps_under([str(tmp_path)], settled_before=time.time_ns() - 10**9) is None
    seen = [stamps()]
    assert stamps() == (write(tmp_path, {"__pycache__/b.pyc": ""}) and seen[0])
    time.sleep(0.02)
    status = (tmp_path / "data/a.json").stat()
    os.utime(write(tmp_path, {"data/a.json": "2"}) / "data/a.json", ns=(status.st_atime_ns, status.st_mtime_ns))
    seen.append(stamps())
    seen.append(write(tmp_path, {"b.py": None}) and stamps())
    assert len(set(seen)) == 3


@pytest.mark.parametrize("reads_again", [False, True])
def test_a_file_that_changes_during_the_run_is_not_taken_for_the_one_that_was_read(tmp_path, reads_again):
    path, entry = write(tmp_path, {"a": "old"}) / "a", Entry(str(tmp_path))
    with readings.recording() as read:
        disk.read(path)
        path.write_text("new")
        reads_again and disk.read(path)
    entry.keep(read, "result")
    assert entry.recall() is None
    path.write_text("old")
    assert entry.recall() == (None if reads_again else "result")


@pytest.mark.parametrize(
    "arguments",
    [["--diff"], ["--fix"], ["--write-baseline", "../old.json"], ["--config", "/dev/stdin"], ["-"], ["--select", "no"]],
)
def test_what_is_never_kept(app, tmp_path, arguments):
    env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    wflint(*arguments, cwd=app, env=env, input=BROKEN if "-" in arguments else "profile: strict\n")
    assert not list(tmp_path.glob("cache/wflint/results/*"))
    wflint(cwd=app, env=env)
    assert list(tmp_path.glob("cache/wflint/results/*"))


def test_git_answers_many_names_as_it_does_each(app):
    write(app, {".gitignore": "*.log\n!kept.log\nbuild/\n", "sub/.gitignore": "a:1:!b\n"})
    (app / "link").symlink_to("sub")
    answers = {"a.log": True, "kept.log": False, "build": True, "src": False, 'é\n"x.log': True, "sub/a:1:!b": True}
    assert ignored(app, list(answers))() == list(answers.values())
    assert ignored(app, ["link/a.log", *answers])() == [False, *answers.values()]


# What may ask the system itself, by the start of its path, and why the cache stays sound.
UNNOTED = {
    "notes its readings": ("disk.py", "readings.py", "project/programs.py", "project/git_questions.py"),
    "is the cache": ("cli/replay.py", "engine/cache/", "project/user_cache.py"),
    "reads what is installed": ("engine/plugin", "engine/registry.py", "static/structure/cron.py"),
    "loads our code": ("__main__.py", "importing.py"),
    "is asked again for each change": ("project/change.py", "project/revision.py", "project/git.py"),
    "has its answers noted by its caller": ("project/repository.py", "project/remote/stores.py"),
    "talks to a process": ("engine/forking.py", "engine/workers.py", "queries/scripts/shellcheck.py"),
    "runs git for those above": ("project/spawning.py",),
    "only writes, or is never cached": ("engine/saving.py", "engine/fixing.py", "lsp/", "report/plan/"),
}
UNNOTED_LINES = ("getsize(", "WFLINT_", "path.stat().st_size else []")  # a guess at the work, the key, a rewrite
RAW = re.compile(
    r"os\.(path\.(is(file|dir|link)|l?exists|realpath|expand\w+|get\w+|samefile)|l?stat|listdir|scandir|walk|access"
    r"|environ|getenv|readlink)|open|(run|ask)_git|git_text|subprocess\.\w+|glob\.i?glob|shutil\.which"
    r"|(?!disk\.).*\.(read_text|read_bytes|iterdir|rglob|l?stat|is_dir|is_symlink|exists|expanduser)"
)


def dotted(node):
    return f"{dotted(node.value)}.{node.attr}" if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def test_nothing_else_reads_the_outside_without_noting_it():
    top, allowed = Path(package.__file__).parent, tuple(name for names in UNNOTED.values() for name in names)
    found = []
    for path in top.rglob("*.py"):
        name, text = path.relative_to(top).as_posix(), path.read_text()
        is_other_command = name.startswith("cli/") and name not in ("cli/options.py", "cli/output.py")
        for node in () if name.startswith(allowed) or is_other_command else ast.walk(ast.parse(text)):
            used = dotted(node.func) if isinstance(node, ast.Call) else dotted(node)
            if (isinstance(node, ast.Call) or used.startswith("os.")) and RAW.fullmatch(used):
                found.append((name, text.split("\n")[node.lineno - 1]))
    assert [each for each in found if not any(part in each[1] for part in UNNOTED_LINES)] == []
