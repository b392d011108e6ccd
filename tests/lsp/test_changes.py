"""Findings follow the config and the disk."""

from harness import MAIN, git
from lsp.client import Editor, covered
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE, repository

CONFIG = ".github/wflint.yml"
WATCHING = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
HASHING = CLEAN.replace(
    "      - run: make\n",
    """\
      - uses: actions/checkout@v7
      - uses: actions/cache@v5
        with: {path: build, key: "${{ runner.os }}-${{ hashFiles('**/*.lock') }}"}
      - run: make
""",
)
NO_MATCH = "cache/hashfiles-no-match"


def shows(editor, rule, name=MAIN):
    return rule in [each.get("code") for each in editor.shown[name]]


def test_the_config_gets_its_problems_in_place_and_no_pop_up(tmp_path):
    text = "# é🚀\r\naccept: [é🚀]\r\nper-file-ignores: {🚀.yml: [needs/unknwon-job]}\r\n"
    with Editor(repository(tmp_path, BROKEN, wflint="")) as editor:
        editor.open()
        (found,) = editor.open(text, CONFIG)
        assert covered(text, found["range"]) == "needs/unknwon-job"
        assert RULE in found["message"]
        for length in range(0, len(text), 5):
            editor.type(text[:length], CONFIG)
            assert [each["code"] for each in editor.type(BROKEN)] == [RULE]
        assert editor.type("profile: default", CONFIG) == []
        assert editor.messages == []


def test_an_unsaved_config_refreshes_the_open_workflows_until_it_is_closed(tmp_path):
    with Editor(repository(tmp_path, BROKEN, wflint="")) as editor:
        editor.open()
        editor.open(name=CONFIG)
        editor.type(f"ignore: [{RULE}]", CONFIG)
        editor.wait_until(lambda: not shows(editor, RULE))
        editor.close(CONFIG)
        editor.wait_until(lambda: shows(editor, RULE))


def test_a_house_rule_in_an_extended_config_is_reported_and_explained(tmp_path):
    base = "rules:\n  house/short:\n    for: job\n    require: job.timeout-minutes <= 9\n    message: Be brief\n"
    with Editor(repository(tmp_path, CLEAN, wflint="extends: ./base.yml", base=base)) as editor:
        assert editor.open() == editor.open(name=".github/base.yml") == []
        editor.type(base.replace("9", "1"), ".github/base.yml")
        found = editor.wait_until(lambda: editor.shown[MAIN])[0]
        assert found["code"] == "house/short"
        hover = editor.ask("hover", editor.document(), position=found["range"]["start"])
        assert "### house/short" in hover["contents"]["value"]
        read = editor.at("job.ti‸meout", ".github/base.yml")
        assert "job.timeout-minutes" in editor.ask("hover", read)["contents"]["value"]
        assert "timeout-minutes" in [each["label"] for each in editor.ask("completion", read)]
        broken = base.replace("job.timeout", "job.timeuot")
        (problem,) = editor.type(broken, ".github/base.yml")
        assert "timeuot" in covered(broken, problem["range"])


def test_files_that_change_on_disk_count_at_the_next_edit(tmp_path):
    """The config is first not there, and the one that it extends lies outside the repository."""
    root = repository(tmp_path / "root", CALLER, workflows__train=CALLEE)
    (tmp_path / "org.yml").write_text("ignore: [reusable]")
    with Editor(root) as editor:
        assert editor.open() == []
        repository(root, CALLER, workflows__train=CALLEE.replace("device", "processor"))
        assert editor.type(CALLER)
        repository(root, CALLER, wflint=f"extends: {tmp_path / 'org.yml'}")
        assert editor.type(CALLER) == []
        (tmp_path / "org.yml").write_text("ignore: [style]")
        assert editor.type(CALLER)


def test_a_new_file_is_noticed_without_a_watcher(tmp_path):
    root = repository(tmp_path, HASHING)
    (root / "src").mkdir()
    (root / "src/Makefile").touch()
    git(root, "init")
    with Editor(root) as editor:
        editor.open()
        assert shows(editor, NO_MATCH)
        assert editor.asked == []
        (root / "src/uv.lock").touch()
        editor.type(HASHING)
        editor.wait_until(lambda: not shows(editor, NO_MATCH))


def test_a_watcher_brings_changes_without_an_edit(tmp_path):
    root = repository(tmp_path, HASHING)
    (root / "src").mkdir()
    for name in ("Makefile", "uv.lock"):
        (root / "src" / name).touch()
    git(root, "init")
    with Editor(root, WATCHING) as editor:
        editor.open()
        (registration,) = editor.wait_until(lambda: editor.asked)[0]["params"]["registrations"]
        assert not shows(editor, NO_MATCH)
        (root / "src/uv.lock").unlink()
        editor.notify(registration["method"], {"changes": [{"uri": editor.uri("src/uv.lock"), "type": 3}]})
        editor.wait_until(lambda: shows(editor, NO_MATCH))


def test_offered_labels_follow_the_edits_of_every_workflow(tmp_path):
    other = ".github/workflows/other.yml"
    with Editor(repository(tmp_path, CLEAN)) as editor:
        editor.open()
        editor.open(CLEAN, other)
        for label, gone in (("big", "small"), ("small", "big")):
            editor.type(CLEAN.replace("ubuntu-latest", label), other)
            offered = {each["label"] for each in editor.ask("completion", editor.at("runs-on: ‸"))}
            assert offered & {label, gone} == {label}


def test_a_cancellation_that_comes_late_is_not_logged(tmp_path, capfd):
    with Editor(repository(tmp_path, CLEAN)) as editor:
        editor.notify("$/cancelRequest", {"id": 1})
    assert capfd.readouterr().err == ""
