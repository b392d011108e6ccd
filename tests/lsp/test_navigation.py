"""Definition, references, rename and the outline, through the protocol."""

import pytest

from harness import MAIN
from lsp.client import Editor, Refused, covered
from samples import repository

TRAIN = ".github/workflows/train.yml"
CALLER = """\
on: push
jobs:
  call: {name: é🚀, uses: ./.github/workflows/train.yml, with: {device: 𐍈}}
  test:
    name: Test 🚀
    needs: call
    runs-on: ubuntu-latest
    env: {STAGE: é}
    steps:
      - uses: actions/checkout@v7
      - {name: 🚀, id: go, run: echo 🚀 && bash ci/test.sh && python ci/report.py && make -C src lint && npm run docs}
      - name: ""
""".replace("\n", "\r\n")
CALLEE = """\
on: {workflow_call: {inputs: {other: {description: 🚀🚀, type: string}, device: {type: string}}}}
jobs:
  train:
    runs-on: ubuntu-latest
    steps:
      - run: |
          echo 🚀
          echo "🚀 é ${{ inputs.device }} 🚀 ${{ inputs['DEVICE'] }}"
""".replace("\n", "\r\n")
OTHERS = {
    "ci/test.sh": "echo test\n",
    "ci/report.py": "print()\n",
    "src/Makefile": "# 🚀\r\nall:\r\n\techo all\r\nlint:\r\n\techo lint\r\n",
    "package.json": '{"description": "🚀", "scripts": {"docs": "echo docs"}}',
}


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    """The caller's text is unsaved, and the callee is not open."""
    root = repository(tmp_path_factory.mktemp("root"), "on: push\n", workflows__train=CALLEE)
    for name, text in OTHERS.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(text.encode())
    with Editor(root, {"textDocument": {"rename": {"prepareSupport": True}}}) as editor:
        editor.open(CALLER)
        yield editor
        assert editor.messages == []


def places(editor, locations):
    named = ((editor.name(each["uri"]), each["range"]) for each in locations or ())
    return [(name, range["start"]["line"], covered(editor.text(name), range)) for name, range in named]


@pytest.mark.parametrize(
    ("cursor", "expected"),
    [
        ("needs: ca‸ll", [(MAIN, 2, "call")]),
        ("{‸device", [(TRAIN, 0, "device")]),
        ("train‸.yml", [(TRAIN, 0, "")]),
        ("ci/te‸st.sh", [("ci/test.sh", 0, "")]),
        ("ci/rep‸ort.py", [("ci/report.py", 0, "")]),
        ("src li‸nt", [("src/Makefile", 3, "lint")]),
        ("ma‸ke -C", [("src/Makefile", 0, "")]),
        ("run do‸cs", [("package.json", 0, "echo docs")]),
        ("actions/check‸out", []),
        ("pu‸sh", []),
    ],
)
def test_definition(editor, cursor, expected):
    assert places(editor, editor.ask("definition", editor.at(cursor))) == expected


def test_a_position_past_the_end_names_nothing(editor):
    assert editor.ask("definition", editor.document(), position={"line": 900, "character": 1}) is None


def test_references_with_and_without_the_declaration(editor):
    def references(with_declaration):
        context = {"includeDeclaration": with_declaration}
        return places(editor, editor.ask("references", editor.at("device‸"), context=context))

    assert references(False) == [(MAIN, 2, "device"), (TRAIN, 7, "device"), (TRAIN, 7, "DEVICE")]
    assert set(references(True)) - set(references(False)) == {(TRAIN, 0, "device")}


def test_rename_edits_open_and_closed_files(editor):
    assert editor.capabilities["renameProvider"] == {"prepareProvider": True}
    assert covered(CALLER, editor.ask("prepareRename", editor.at("dev‸ice"))) == "device"
    assert editor.edited(editor.ask("rename", editor.at("dev‸ice"), newName="target")) == {
        MAIN: CALLER.replace("device", "target"),
        TRAIN: CALLEE.replace("device", "target").replace("DEVICE", "target"),
    }


def test_a_refusal_says_why(editor):
    with pytest.raises(Refused, match=r"`Other` is already in use at \.github/workflows/train.yml:1"):
        editor.ask("rename", editor.at("dev‸ice"), newName="Other")
    with pytest.raises(Refused, match="nothing in sight reads it"):
        editor.ask("prepareRename", editor.at("STA‸GE"))
    assert editor.ask("prepareRename", editor.at("pu‸sh")) is None
    with pytest.raises(Refused, match="no name here"):
        editor.ask("rename", editor.at("pu‸sh"), newName="pull")


def test_outline(editor):
    def tree(symbols):
        for each in symbols:
            assert covered(CALLER, each["selectionRange"]) in covered(CALLER, each["range"])
        return {each["name"]: tree(each["children"]) for each in symbols}

    symbols = editor.ask("documentSymbol", editor.document())
    steps = {"actions/checkout@v7": {}, "🚀": {}, '""': {}}
    assert tree(symbols) == {"on": {"push": {}}, "jobs": {"call": {}, "test": {"env": {"STAGE": {}}, **steps}}}
    test = symbols[1]["children"][1]
    assert (test["detail"], covered(CALLER, test["selectionRange"])) == ("Test 🚀", "test")


def test_other_yaml_is_left_alone(editor):
    editor.open("env: {STAGE: a}\n", "compose.yml")
    assert editor.ask("documentSymbol", editor.document("compose.yml")) is None
    assert editor.ask("definition", editor.at("STA‸GE", "compose.yml")) is None
