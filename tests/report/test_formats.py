import json
import re
from urllib.parse import unquote, urljoin

import pytest

from harness import MAIN, wflint
from samples import BROKEN, CLEAN, RULE, repository
from wflint.report.line_hash import LineHashes

MESSAGE = "job `test` needs `biuld`, which is no job here, so GitHub refuses the workflow"
TWICE = CLEAN + "name: 日本 🚀\nname: b\n"


def report(folder, format, *arguments):
    return wflint("--format", format, *arguments, cwd=folder).stdout


def test_text(tmp_path):
    assert report(repository(tmp_path), "text") == (
        f"error[{RULE}]: {MESSAGE}\n"
        f"  --> {MAIN}:10:12\n"
        "10 |     needs: biuld\n"
        "   |            ^^^^^\n"
        "  help: did you mean `build`?\n"
        "   fix: need `build` (--fix --unsafe-fixes)\n\n"
        "1 error in 1 file. Fixable: 1 with --fix --unsafe-fixes.\n"
    )


def test_text_labels_evidence_and_aligns_under_wide_characters(tmp_path):
    text = report(repository(tmp_path, CLEAN + "env: {A: 日本, a: b}\n"), "text")
    assert "   |       - first defined here\n   |                ^\n" in text


def test_text_folds_repeats_and_statistics_count_them(tmp_path):
    text = report(repository(tmp_path, workflows__other=BROKEN), "text")
    assert text.count("error[") == 1
    assert "also: .github/workflows/other.yml:10" in text
    assert report(tmp_path, "text", "--statistics").splitlines()[0].split() == ["2", "error", RULE, "(2", "fixable)"]


def test_concise_github_and_markdown(tmp_path):
    assert report(repository(tmp_path), "concise") == f"{MAIN}:10:12: error[{RULE}] {MESSAGE}\n"
    assert report(tmp_path, "github") == (
        f"::error file={MAIN},line=10,endLine=10,col=12,endColumn=17,title=wflint {RULE}::"
        f"{MAIN}:10:12: {MESSAGE}%0Ahelp: did you mean `build`?\n"
    )
    assert f"| error | `{MAIN}:10` | {MESSAGE} (`{RULE}`)<br>did you mean `build`? |" in report(tmp_path, "markdown")


def test_json(tmp_path):
    place = {"path": MAIN, "line": 10, "column": 12, "end_line": 10, "end_column": 17}
    assert json.loads(report(repository(tmp_path), "json")) == {
        "version": 1,
        "findings": [
            {
                "rule": RULE,
                "severity": "error",
                "message": MESSAGE,
                "help": "did you mean `build`?",
                **place,
                "related": [],
                "fingerprint": "07b1097ddd8b70ff1255",
                "fix": {"title": "need `build`", "safe": False, "edits": [{**place, "text": "build"}]},
            }
        ],
    }


def test_one_run_prints_writes_and_gates(tmp_path):
    done = wflint("--format", "concise", "--sarif", "out/a.sarif", "--markdown", "a.md", cwd=repository(tmp_path))
    assert (done.returncode, done.stdout.count("\n")) == (1, 1)
    assert json.loads((tmp_path / "out/a.sarif").read_text())["runs"][0]["results"]
    assert RULE in (tmp_path / "a.md").read_text()
    assert wflint("--output", "a.txt", cwd=tmp_path).stdout == ""
    assert RULE in (tmp_path / "a.txt").read_text()


def test_sarif_has_what_code_scanning_and_editors_need(tmp_path):
    repository(tmp_path / "my repo", **{"workflows__a b": TWICE})
    log = json.loads(report(tmp_path, "sarif", "my repo"))
    (run,) = log["runs"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert log["$schema"]
    rules = run["tool"]["driver"]["rules"]
    for rule in rules:
        assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))
        assert rule["help"]["text"] and rule["defaultConfiguration"]["level"]
        assert ("security" in rule["properties"]["tags"]) == isinstance(
            rule["properties"].get("security-severity"), str
        )
    duplicate, unknown = run["results"]
    assert [rules[result["ruleIndex"]]["id"] for result in run["results"]] == ["syntax/duplicate-key", RULE]
    place = duplicate["locations"][0]["physicalLocation"]
    assert place["region"] == {"startLine": 16, "startColumn": 1, "endLine": 16, "endColumn": 5}
    artifact = place["artifactLocation"]
    assert artifact["uri"] == ".github/workflows/a%20b.yml"
    opened = urljoin(run["originalUriBaseIds"][artifact["uriBaseId"]]["uri"], artifact["uri"])
    assert unquote(opened) == f"file://{tmp_path}/my repo/.github/workflows/a b.yml"
    assert "[first defined here](1)" in duplicate["message"]["text"]
    assert duplicate["relatedLocations"][0]["id"] == 1
    assert unknown["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "build"}


def test_sarif_fingerprints_survive_moved_lines(tmp_path):
    results = [
        json.loads(report(repository(tmp_path, text), "sarif"))["runs"][0]["results"][0]
        for text in (BROKEN, "# moved\n\n" + BROKEN.replace("\n", "\r\n"))
    ]
    assert results[0]["locations"] != results[1]["locations"]
    assert results[0]["partialFingerprints"] == results[1]["partialFingerprints"]
    assert set(results[0]["partialFingerprints"]) == {"wflint/v1", "primaryLocationLineHash"}


def test_line_hashes():
    assert LineHashes(b"").of(1) == "c129715d7a2bc9a3:1"
    repeated = LineHashes(b"a \r\n" * 200)
    assert repeated.of(2) == repeated.of(1).replace(":1", ":2") == LineHashes(b"a\n" * 200).of(2)


@pytest.mark.parametrize("format", ["text", "concise", "json", "sarif", "github", "markdown"])
def test_text_from_a_file_stays_text(tmp_path, format):
    name = r'"\e[2J\n::stop-commands::x ##[error]y [a](http://b) `<img src=c>| \u202e"'
    (tmp_path / "::warning::.yml").write_text(BROKEN.replace("biuld", f"{name}  # \x1b[31m ##[group]"))
    text = report(tmp_path, format, "::warning::.yml")
    assert RULE in text
    assert not re.search(r"[\x1b\u202e]|##\[|^\s*::(?!error file=%3A%3Awarning)", text, re.MULTILINE)
    if format == "sarif":
        assert r"\[a\](http://b)" in json.loads(text)["runs"][0]["results"][0]["message"]["text"]
    if format == "markdown":
        assert not re.search(r"(?<!\\)<img|(?<!\\)\[a\]|http", re.sub("`[^`]*`", "", text))


def test_sarif_messages_read_back_as_they_were_meant(tmp_path):
    repository(tmp_path, BROKEN.replace("biuld", r"'{0}-{{a}}[1]\d'"))
    texts = [each["message"]["text"] for each in json.loads(report(tmp_path, "sarif"))["runs"][0]["results"]]
    meant = [each["message"] for each in json.loads(report(tmp_path, "json"))["findings"]]
    assert r"{0}-{{a}}[1]\d" in meant[0]
    # SARIF's placeholders and escapes are those of `str.format`.
    assert [text.format().partition("\n")[0] for text in texts] == meant


def test_sarif_does_not_depend_on_the_order_of_the_arguments(tmp_path):
    for name in "ab":
        repository(tmp_path / name)
    assert report(tmp_path, "sarif", "a", "b") == report(tmp_path, "sarif", "b", "a")
