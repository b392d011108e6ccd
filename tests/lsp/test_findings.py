"""Findings and their quick fixes, through the protocol."""

from harness import MAIN
from lsp.client import Editor, covered
from samples import BROKEN, CALLEE, CALLER, CLEAN, RULE, repository


def codes(findings):
    return [each["code"] for each in findings]


def test_unsaved_text_gets_findings_fixes_suppressions_and_help(tmp_path):
    job = "  more: {name: é🚀🚀, needs: biuld, runs-on: ubuntu-latest, timeout-minutes: 5, steps: [{run: make}]}\n"
    text = (CLEAN + job).replace("\n", "\r\n")
    with Editor(repository(tmp_path, CLEAN)) as editor:
        (found,) = editor.open(text)
        assert (found["code"], covered(text, found["range"])) == (RULE, "biuld")
        assert found["range"]["start"] == {"line": 14, "character": job.index("biuld") + 2}
        actions = editor.ask("codeAction", editor.document(), range=found["range"], context={"diagnostics": [found]})
        results = [editor.edited(action["edit"])[MAIN] for action in actions]
        assert results == [
            text.replace("biuld", "build"),
            text.replace("  more:", f"  # wflint: ignore[{RULE}]\r\n  more:"),
            f"# wflint: ignore-file[{RULE}]\r\n{text}",
        ]
        assert f"### {RULE}" in editor.ask("hover", editor.at("biuld‸"))["contents"]["value"]
        assert [editor.type(result) for result in results] == [[], [], []]


def test_callers_follow_their_callee(tmp_path):
    callee, closed = ".github/workflows/train.yml", ".github/workflows/closed.yml"
    with Editor(repository(tmp_path, CALLER, workflows__train=CALLEE, workflows__closed=CALLER)) as editor:
        assert editor.open(CALLER) == editor.open(CALLEE, callee) == []
        editor.type(CALLEE.replace("device", "target"), callee)
        for caller in (MAIN, closed):
            assert editor.wait_until(lambda name=caller: editor.shown.get(name))[0]["code"].startswith("reusable/")
        editor.type(CALLEE, callee)
        editor.wait_until(lambda: editor.shown[MAIN] == editor.shown[closed] == [])


def test_it_ends_quietly_with_work_waiting(tmp_path, capfd):
    with Editor(repository(tmp_path, CLEAN)) as editor:
        for number in range(5):
            editor.open(CLEAN, f".github/workflows/{number}.yml")
        editor.open("", ".github/wflint.yml")
    assert (editor.process.returncode, capfd.readouterr().err) == (0, "")


def test_half_typed_text_and_a_bad_config_do_not_end_it(tmp_path):
    with Editor(repository(tmp_path, CLEAN)) as editor:
        editor.open("")
        for length in range(0, len(BROKEN), 7):
            editor.type(BROKEN[:length] + "${{ ['")
        assert codes(editor.type(BROKEN)) == [RULE]
        assert editor.messages == []
        repository(tmp_path, wflint="profil: strict")
        editor.type(BROKEN)
        assert "profil" in editor.wait_until(lambda: editor.messages)[0]
