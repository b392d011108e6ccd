"""The request `wflint/plan`."""

import pytest

from lsp.client import Editor, Refused
from samples import CLEAN, repository


def test_the_plan_is_of_the_unsaved_text_and_the_event_asked_for(tmp_path, capfd):
    job = "  nightly:\n    name: é🚀 <b>\n    if: github.event_name == 'schedule'\n    runs-on: ubuntu-latest\n"
    text = CLEAN.replace("workflow_dispatch", "{push: , schedule: [{cron: 0 3 * * *}]}") + job
    with Editor(repository(tmp_path, CLEAN)) as editor:
        editor.open((text + "    steps: [{run: make}]\n").replace("\n", "\r\n"))
        usual = editor.request("wflint/plan", editor.document())
        assert (usual["event"], usual["events"]) == ("push", ["push", "schedule"])
        nightly = editor.request("wflint/plan", {**editor.document(), "event": "schedule"})
        assert nightly["event"] == "schedule"
        assert "🚀" in nightly["text"]
        assert "🚀 &lt;b&gt;" in nightly["html"]
        assert nightly["text"] != usual["text"]

        with pytest.raises(Refused, match="did you mean `push`"):
            editor.request("wflint/plan", {**editor.document(), "event": "psuh"})
        with pytest.raises(Refused, match="takes `textDocument`"):
            editor.request("wflint/plan", {})
        editor.type("on: [push\n")
        with pytest.raises(Refused, match="nothing to plan in ci"):
            editor.request("wflint/plan", editor.document())
        editor.open("services: {}", "compose.yml")
        assert editor.request("wflint/plan", editor.document("compose.yml")) is None
        assert editor.messages == []
    assert capfd.readouterr().err == ""
