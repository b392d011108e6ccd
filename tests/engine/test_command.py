import json
import os
import pty
import shutil
import signal
import subprocess
import sys

import pytest

import wflint as library
from harness import MAIN, git, wflint
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE, repository
from wflint import disk
from wflint.engine import registry
from wflint.engine.linting import Options, lint_target
from wflint.engine.targets import find_targets

COMMAND = [sys.executable, "-m", "wflint"]
ACTION = "name: a\nname: b\ndescription: d\nruns: {using: composite, steps: [{run: make, shell: bash}]}\n"


def places(*arguments, **options):
    done = wflint("--format", "json", *arguments, **options)
    return [(each["path"], each["rule"]) for each in json.loads(done.stdout)["findings"]]


def test_no_path_means_the_repository_around_the_folder(tmp_path):
    git(repository(tmp_path), "init")
    (tmp_path / "src").mkdir()
    assert places(cwd=tmp_path / "src") == [(f"../{MAIN}", RULE)]
    assert wflint("check", cwd=tmp_path).returncode == 1


def test_a_repository_is_its_top_level_workflows_and_the_actions_that_git_does_not_ignore(tmp_path):
    git(repository(tmp_path, CLEAN, workflows__data__list="a: 1\na: 2\n"), "init")
    for folder in ("kept", "ignored"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "action.yml").write_text(ACTION)
    (tmp_path / ".gitignore").write_text("ignored/\n")
    assert places("--select", "syntax", ".", cwd=tmp_path) == [("kept/action.yml", "syntax/duplicate-key")]


def test_another_folder_is_its_workflows_and_actions(tmp_path):
    (tmp_path / "a.yml").write_text(BROKEN)
    (tmp_path / "compose.yml").write_text("a: 1\na: 2\n")
    assert places(".", cwd=tmp_path) == [("a.yml", RULE)]


def test_a_loose_file_may_have_any_extension(tmp_path):
    (tmp_path / "draft.txt").write_text(BROKEN)
    assert places("draft.txt", cwd=tmp_path) == [("draft.txt", RULE)]


def test_a_file_shows_what_it_breaks_elsewhere_and_nothing_else(tmp_path):
    repository(tmp_path, workflows__call=CALLER, workflows__train=CALLEE.replace("device", "target"))
    found = places(".github/workflows/train.yml", cwd=tmp_path)
    assert [(path, rule.partition("/")[0]) for path, rule in found] == [(".github/workflows/call.yml", "reusable")]


def test_standard_input_stands_in_for_the_named_file(tmp_path):
    repository(tmp_path, CLEAN)
    assert places("-", "--stdin-filename", MAIN, cwd=tmp_path, input=BROKEN) == [(MAIN, RULE)]
    assert places("-", cwd=tmp_path, input=BROKEN) == [("<stdin>", RULE)]


def test_the_config_as_a_path_lints_the_whole_repository(tmp_path):
    assert places(".github/wflint.yml", cwd=repository(tmp_path, wflint="profile: default\n")) == [(MAIN, RULE)]


def test_a_file_that_does_not_parse_leaves_the_others_linted(tmp_path):
    repository(tmp_path, workflows__bad="on: [push\n")
    assert [rule for _, rule in places(cwd=tmp_path)] == ["syntax/invalid-yaml", RULE]


@pytest.mark.parametrize(
    ("text", "arguments", "code"),
    [
        (CLEAN, [], 0),
        (BROKEN, [], 1),
        (BROKEN, ["--format", "sarif"], 1),
        (BROKEN, ["--fail-on", "never"], 0),
        (BROKEN, ["--ignore", "needs"], 0),
        (BROKEN, ["--select", "syntax"], 0),
        (CLEAN + "# wflint: ignore-file[needs/cycle]\n", [], 0),
        (CLEAN + "# wflint: ignore-file[needs/cycle]\n", ["--fail-on", "note"], 1),
    ],
)
def test_exit_codes(tmp_path, text, arguments, code):
    assert wflint(*arguments, cwd=repository(tmp_path, text)).returncode == code


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.yml"], "missing.yml: no such file"),
        (["."], "nothing to lint"),
        ([], "nothing to lint"),
        (["--select", "need"], "did you mean `needs`"),
        (["--format", "xml"], "xml"),
        (["--unsafe-fixes"], "needs --fix"),
        (["--repo", "acme=."], "OWNER/NAME=PATH"),
        (["explain", "needs/cylce"], "did you mean `needs/cycle`"),
    ],
)
def test_bad_usage(tmp_path, arguments, words):
    done = wflint(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_a_rule_that_crashes_is_named_and_the_others_still_run(tmp_path):
    program = (
        "from wflint.engine.registry import all_rules\n"
        "rules = all_rules()\n"
        "rules['needs/cycle'] = rules['needs/cycle']._replace(check=lambda *_: 1 / 0)\n"
        "from wflint.cli import run\nrun()"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=repository(tmp_path), capture_output=True, text=True)
    assert done.returncode == 2
    assert f"rule needs/cycle crashed on {MAIN}: ZeroDivisionError" in done.stderr
    assert RULE in done.stdout


def test_a_clean_run_leaves_the_heavy_libraries_alone(tmp_path):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "wflint"],
        cwd=repository(tmp_path, CLEAN),
        capture_output=True,
        text=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0
    assert "click" in imported
    assert not imported & {"networkx", "sarif_om", "pygls", "jsonschema"}


def test_rules_explain_version_and_help():
    listed = json.loads(wflint("rules", "--format", "json").stdout)["rules"]
    assert [row["id"] for row in listed] == list(registry.all_rules())
    assert "needs: biuld  # reported" in wflint("explain", RULE).stdout
    assert wflint("--version").stdout == f"wflint {library.__version__}\n"
    assert "Examples:" in wflint("--help").stdout


@pytest.mark.parametrize(
    ("line", "expected"), [("wflint expl", "explain"), ("wflint --select needs/cy", "needs/cycle")]
)
def test_shell_completion(line, expected):
    words = {"_WFLINT_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert f"plain,{expected}" in wflint(env=os.environ | words).stdout.split()


def test_a_closed_pipe_ends_quietly(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(COMMAND, cwd=repository(tmp_path), stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(tmp_path / "pipe.yml")
    # A test run that was started in the background ignores the signal, and its children would too.
    process = subprocess.Popen(
        [*COMMAND, "pipe.yml"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(tmp_path / "pipe.yml", "w"):  # returns once wflint is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1].strip(), process.returncode) == (b"", 130)


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_colour_is_for_terminals(tmp_path, no_color, is_coloured):
    ours, theirs = pty.openpty()
    subprocess.run(
        COMMAND, cwd=repository(tmp_path), stdout=theirs, env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    )
    assert (b"\x1b[" in os.read(ours, 4096)) is is_coloured
    assert "\x1b" not in wflint(cwd=tmp_path).stdout


def test_many_repositories_each_keep_their_config_at_any_job_count(tmp_path):
    repository(tmp_path / "a")
    repository(tmp_path / "b", wflint="ignore: [needs]\n")
    repository(tmp_path / "c", wflint="profil: strict\n")
    runs = [wflint("--jobs", jobs, "a", "b", "c", cwd=tmp_path) for jobs in (1, 3)]
    assert len({(done.returncode, done.stdout, done.stderr) for done in runs}) == 1
    assert runs[0].returncode == 2
    assert [line.split() for line in runs[0].stdout.splitlines()[-4:-1]] == [
        ["a", "1", "file", "1", "error"],
        ["b", "1", "file", "clean"],
        ["c", "0", "files", "not", "fully", "linted"],
    ]
    assert "c/.github/wflint.yml:1:1" in runs[0].stderr


def test_the_library_call(tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path))
    (found,) = library.lint([tmp_path])
    assert (found.rule, found.path, found.line, found.column, found.end_column) == (RULE, MAIN, 10, 12, 17)
    (tmp_path / "other.yml").write_text("ignore: [needs]\n")
    assert library.lint(".", config="other.yml") == []
    with pytest.raises(library.UsageError):
        library.lint(["missing"])


def test_without_git_or_a_home_and_in_the_c_locale(tmp_path):
    git(repository(tmp_path, BROKEN.replace("biuld", "büld")), "init")
    bare = {"PATH": "", "HOME": "/dev/null", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = wflint(cwd=tmp_path, env=os.environ | bare)
    assert (done.returncode, done.stderr) == (1, "")


def test_links_loops_and_odd_names(tmp_path):
    root = repository(tmp_path / "repo", CALLER.replace("./.github/workflows/train", "./../outside"))
    (tmp_path / "outside.yml").write_text(CALLEE + "on: push\n")
    folder = root / ".github/workflows"
    (folder / "leak.yml").symlink_to(tmp_path / "outside.yml")
    (folder / "loop.yml").symlink_to("loop.yml")
    (folder / "folder.yml").mkdir()
    (root / "again").symlink_to(".")
    (folder / os.fsdecode(b"odd \xff\n\x1b.yml")).write_text(BROKEN)
    for format in ("text", "json", "sarif", "github", "markdown"):
        done = wflint("--format", format, cwd=root)
        assert (done.returncode, done.stderr) == (1, "")
        assert "\x1b" not in done.stdout
    assert "syntax/duplicate-key" not in [rule for _, rule in places(cwd=root)]


def test_a_worktree_is_a_repository(tmp_path):
    root = repository(tmp_path / "main")
    for command in (
        ["init"],
        ["add", "-A"],
        ["commit", "-m", "a"],
        ["remote", "add", "origin", "git@host:Acme/App.git"],
    ):
        git(root, *command)
    git(root, "worktree", "add", tmp_path / "tree")
    shutil.copytree(root / ".github", tmp_path / "plain/.github")
    targets = find_targets([root, tmp_path / "tree", tmp_path / "plain"])
    assert [target.open().name for target in targets] == ["acme/app", "acme/app", None]
    assert [len(lint_target(target, Options()).diagnostics) for target in targets] == [1, 1, 1]


def test_one_repository_gives_the_same_on_several_cores_and_under_any_hash_seed(tmp_path):
    padding = "# " + "x" * 9000 + "\n"
    files = {f"workflows__w{number}": padding + (BROKEN, CALLER)[number % 2] for number in range(8)}
    repository(tmp_path, workflows__train=CALLEE.replace("device", "target"), **files)
    outputs = {
        wflint(
            "--profile",
            "strict",
            "--format",
            "json",
            "-j",
            jobs,
            cwd=tmp_path,
            env=os.environ | {"PYTHONHASHSEED": jobs},
        ).stdout
        for jobs in ("1", "2", "4")
    }
    (output,) = outputs
    assert output.count(RULE) == 5


def test_a_sparse_checkout_reports_nothing_as_missing(tmp_path):
    steps = "      - uses: actions/checkout@v7\n      - uses: ./tools/setup\n      - run: bash tools/build.sh\n"
    repository(tmp_path, CLEAN + steps)
    (tmp_path / "tools/setup").mkdir(parents=True)
    (tmp_path / "tools/setup/action.yml").write_text(ACTION.replace("name: b\n", ""))
    (tmp_path / "tools/build.sh").write_text("")
    for command in (["init"], ["add", "-A"], ["commit", "-m", "a"]):
        git(tmp_path, *command)
    whole = places(cwd=tmp_path)
    git(tmp_path, "sparse-checkout", "set", ".github")
    assert not (tmp_path / "tools").exists()
    assert places(cwd=tmp_path) == whole


def test_an_unreadable_file_is_a_finding(tmp_path, monkeypatch):
    """File modes do not stop root, so the refusal is made here."""
    real = disk.read

    def refusing(path):
        if path.name == "locked.yml":
            raise PermissionError(13, "Permission denied")
        return real(path)

    repository(tmp_path, workflows__locked=CLEAN)
    monkeypatch.setattr(disk, "read", refusing)
    unknown, unreadable = library.lint(tmp_path)
    assert (unknown.rule, unreadable.message) == (RULE, "the file cannot be read: Permission denied")


def test_windows_style_paths(tmp_path):
    repository(tmp_path, wflint="exclude: ['.github\\workflows\\ci.yml']\n")
    assert places(cwd=tmp_path) == []
    done = wflint(MAIN.replace("/", "\\"), cwd=tmp_path)
    assert (done.returncode, "no such file" in done.stderr) == (2, True)
