"""A commit answers every question about files as a checkout of it does."""

import os
from contextlib import closing

import pytest

from commits import commit, write
from harness import MAIN, git
from samples import BROKEN, CLEAN
from wflint.project.answers import digest_of_answers
from wflint.project.change import Change, Since
from wflint.project.file_tree import FileTree
from wflint.project.globs import glob
from wflint.project.repository import Repository

PATHS = [
    *("ci/test.sh", "ci/lib.sh", "ci", "ci/../ci/lib.sh", "link.sh", "tools/lib.sh", "tools", "loop", "out", "../x"),
    *("vendor", "build", "build/a.o", "ci/a.log", "ci/keep.log", "a.log", "absent", "caf\u00e9 \n.sh", "", "a\0b"),
]


@pytest.fixture
def app(tmp_path):
    app = tmp_path / "app"
    texts = {"ci/test.sh": "make\n", "ci/lib.sh": "x=1\n", "caf\u00e9 \n.sh": "", "a/action.yml": "runs: {}\n"}
    write(app, {MAIN: CLEAN, ".gitignore": "build/\n", "ci/.gitignore": "*.log\n!keep.log\n", **texts})
    write(tmp_path, {"x": "outside\n"})
    (app / "ci/test.sh").chmod(0o755)
    for name, target in {"link.sh": "ci/test.sh", "tools": "ci", "loop": "loop", "out": "../x"}.items():
        os.symlink(target, app / name)
    (app / "vendor").mkdir()
    first = commit(app)
    git(app, "update-index", "--add", "--cacheinfo", f"160000,{first},vendor")
    git(app, "commit", "-m", "submodule")
    return app


def answers(repository):
    def text(path):
        return (file := repository.read(path)) and file.text

    tree = FileTree(repository)
    questions = (text, repository.is_executable, repository.is_ignored, tree.has, tree.is_opaque)
    lists = {"files": sorted(repository.files), "definitions": repository.workflow_paths + repository.action_paths}
    return {path: [ask(path) for ask in questions] for path in PATHS} | lists


def test_the_old_side_is_as_its_checkout_was(app):
    expected = answers(Repository(app))
    assert expected["link.sh"][:2] == ["make\n", True]
    assert [expected[path][2] for path in ("build/a.o", "ci/a.log", "ci/keep.log")] == [True, True, False]
    git(app, "rm", "-rq", "ci", "a", "tools", ".gitignore", MAIN)
    write(app, {"absent": "", ".gitignore": "a.log\n"})
    with closing(Change(app, Since("HEAD"))) as change:
        assert answers(change.before(change.after)) == expected


def test_a_file_that_did_not_change_is_parsed_once(app):
    write(app, {".github/workflows/b.yml": CLEAN})
    commit(app)
    write(app, {".github/workflows/b.yml": BROKEN})
    with closing(Change(app, Since("HEAD"))) as change:
        pairs = zip(change.before(change.after).workflows, change.after.workflows, strict=True)
        assert [old is new for old, new in pairs] == [False, True]


def test_the_executable_bit_is_the_one_that_was_last_set(app):
    (app / "ci/test.sh").chmod(0o644)
    git(app, "update-index", "--chmod=+x", "ci/lib.sh")
    assert [Repository(app).is_executable(f"ci/{name}.sh") for name in ("test", "lib", "gone")] == [False, True, None]
    git(app, "config", "core.fileMode", "false")
    assert Repository(app).is_executable("ci/test.sh")


def test_without_git_the_executable_bit_is_unknown(tmp_path):
    assert Repository(write(tmp_path, {"a.sh": ""})).is_executable("a.sh") is None


@pytest.mark.parametrize(
    ("ask", "edit"),
    [
        (lambda files: files.read("ci/lib.sh"), {"ci/lib.sh": "x=2\n"}),
        (lambda files: files.read("Makefile"), {"Makefile": ""}),
        (lambda files: files.is_folder("new"), {"new/a": ""}),
        (lambda files: files.is_ignored("a.log"), {".gitignore": "*.log\n"}),
        (lambda files: files.is_executable("ci/test.sh"), {"ci/test.sh": None}),
        (lambda files: files.workflow_paths, {".github/workflows/b.yml": ""}),
        (lambda files: files.action_paths, {"b/action.yml": ""}),
        (lambda files: FileTree(files).has("ci/lib.sh"), {"ci/lib.sh": None}),
        (lambda files: FileTree(files).under("ci"), {"ci/new": ""}),
        (lambda files: FileTree(files).has_match(glob("**/*.lock")), {"a/uv.lock": ""}),
        (lambda files: list(FileTree(files).matching(glob("**/*.sh"))), {"a/b.sh": ""}),
        (lambda files: FileTree(files).suggest("old/x.sh"), {"a/x.sh": ""}),
    ],
)
def test_the_record_notices_what_would_change_an_answer_and_nothing_else(app, ask, edit):
    ask(repository := Repository(app))
    asked = set(repository.asked)
    digest = digest_of_answers(repository, asked)
    assert digest_of_answers(Repository(write(app, {"src/model.py": ""})), asked) == digest
    assert digest_of_answers(Repository(write(app, edit)), asked) != digest
