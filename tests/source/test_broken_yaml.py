"""Each mistake is reported once, on the text to change, in words that name its cause."""

import pytest

from wflint.source.edits import Edit, apply_edits

HEAD = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n"


def steps(*lines):
    return HEAD + "".join(f"      {line}\n" for line in lines)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        (steps("- run: a") + "\t- run: b\n", "\t", "indented with a tab"),
        (steps("- run: |", "    a") + "\t  b\n", "\t", "indented with a tab"),
        (steps("- run: |", "    cat <<END") + "text\nEND\n", "text", "indented too little"),
        (steps("- run: |", "  make"), "make", "indented too little"),
        (steps("- run: | make"), "| make", "text follows the `|`"),
        (steps("- name: a", " run: b"), "run: b", "does not line up"),
        (steps("- name: a", "   run: b"), "run: b", "outdent it"),
        ("jobs:\n  a:\n  name: A\n    runs-on: b\n    steps: []\n", "name: A", "indent it, probably by 2 spaces"),
        ("env:\n   A: 1\n  B: 2\n", "A: 1", "outdent it, probably by 1 space"),
        (steps("- uses:actions/checkout@v7", "  with: {}"), "- uses:actions/checkout@v7", "colon lacks the space"),
        (steps("- name: a", "  run b", "- run: c"), "run b", "neither `key: value`"),
        (steps("- name a", "  run: b"), "- name a", "neither `key: value`"),
        (steps("- name: a", "  run:b", "- run: c"), "run:b", "colon lacks the space"),
        (steps("-name: a", "  run: b"), "-name: a", "dash lacks the space"),
        (steps("run: a", "- run: b"), "run: a", "lacks its dash"),
        (steps("    uses: a", "  with:", "    b: c", "- run: b"), "uses: a", "lacks its dash"),
        (steps("  - run: a", "- run: b", "- run: c"), "- run: a", "does not line up"),
        ("  name: CI\non: push\njobs: {}\n", "name: CI", "does not line up"),
        (steps('- name: "a', "  run: b", '- name: "c"', "  run: d"), '"a', "never closed"),
        (steps("- run: 'a"), "'a", "never closed"),
        (steps("- name: 'it's'", "  run: b"), "'it's'", "`''`"),
        (steps(r'- run: "a\d"'), r"\d", "unknown escape"),
        (steps("- with: [a, b", "- run: c"), "[a, b", "not closed"),
        (steps("- name: a   env:", "    B: c"), "a   env:", "ends with a colon"),
        (steps("- if: a &&", "    contains(b, 'c: d')"), "contains(b, 'c: d')", "continues an unquoted value"),
        (steps("- run: {{ a }}"), "{{ a }}", "lacks its `$`"),
        (steps("- run: *script"), "*script", "names no anchor"),
        (steps("- &step {env: *step}"), "*step", "inside the value"),
        (steps("- name: \u201ca: b\u201d"), "\u201c", "curly quote"),
        (steps("- shell: \u2018bash\u2019"), "\u2018", "curly quote"),
        (steps("- run: a") + "<<<<<<< HEAD\n      - run: b\n=======\n>>>>>>> main\n", "<<<<<<< HEAD", "conflict"),
        (steps("- run: a") + "=======\n", "=======", "conflict"),
        (steps("- run: a") + "---\nname: b\n", "---", "second YAML document"),
        (steps("- run: a") + "\x1a", "\x1a", "U+001A"),
        ("\ufeff\ufeffon: push\njobs: {}\n", "\ufeff", "second byte-order mark"),
        ("name:CI\non: push\n", "name:CI", "colon lacks the space"),
        ("", "", "is empty"),
        ("# on: push\n", "# on: push", "commented out"),
    ],
)
def test_cause_is_named(read, newline, text, place, words):
    (problem,) = read(text.replace("\n", newline)).problems
    assert problem.span.text == place
    assert words in f"{problem.message} {problem.help}"


@pytest.mark.parametrize(
    ("key", "value", "mended"),
    [
        ("if", "!cancelled()", "${{ !cancelled() }}"),
        ("if", "! cancelled()", "${{ ! cancelled() }}"),
        ("if", "!contains(a, 'b')", "${{ !contains(a, 'b') }}"),
        ("if", "!inputs.a && inputs.b", "${{ !inputs.a && inputs.b }}"),
        ("if", "'a' == inputs.b", None),
        ("run", "echo 'a: b'", None),
        ("run", '"$TOOL" --check', None),
        ("run", "[ -f a ] && make", None),
        ("run", "@make", None),
        ("path", "**/*.py", None),
        ("path", "!docs/**", None),
        ("cron", "*/5 * * * *", None),
    ],
)
def test_value_that_needs_quotes_is_read_as_meant_and_mended(read, key, value, mended):
    document = read(f"{key}: {value}  # why\nnext: 1\n")
    (problem,) = document.problems
    assert (problem.span.text, document.root.get(key).text, document.root.get("next").value) == (value, value, 1)
    assert not document.anchors
    after = read(apply_edits(document.file.text, [Edit(problem.span, problem.replacement)]))
    assert (after.problems, after.root.get(key).value) == ([], mended or value)


def test_each_bare_expression_in_a_flow_collection_is_reported(read):
    document = read("a: [${{ b }}, x-${{ c }}]\n")
    found = [(problem.span.text, problem.replacement) for problem in document.problems]
    assert found == [("${{ b }}", '"${{ b }}"'), ("${{ c }}", None)]
    assert [item.text for item in document.root.get("a").items] == ["${{ b }}", "x-${{ c }}"]


@pytest.mark.parametrize(
    "text",
    [
        "a:\tb\n",
        "a:\n-\tb\n\t\n",
        "a: [node:20, http://x]\n",
        "a: &x.y b\nc: *x.y\n",
        'a: "\\ud83d\\ude80"\n',
        "# c\u2028y: 1\na: \x1b[0m\n",
        "---\na: b\n...\n",
        "name: \u201cCI\u201d\nbody: ten\u00a0MB of \u201cdata\u201d\n",
        "a: |\n  ```\n  =======\n  \u00a0x\n",
    ],
)
def test_odd_but_valid_yaml_loads(read, text):
    document = read(text)
    assert document.problems == []
    assert "y" not in document.root.entries


def test_merge_key_is_reported_and_then_honoured(read):
    document = read("a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc:\n  <<: [*a, *b]\n  y: 3\n")
    assert [problem.kind for problem in document.problems] == ["merge-key"]
    assert {name: entry.value.value for name, entry in document.root.get("c").entries.items()} == {
        "x": 1,
        "y": 3,
        "z": 2,
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a: " + "[" * 3000, "100 levels"),
        ("- " * 3000 + "a", "100 levels"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
            "500,000 values",
        ),
        ("a: [" + "1," * 600_000 + "]", "GitHub"),
        ("#" * 5_000_001, "5 MB"),
    ],
    ids=["deep flow", "deep block", "alias bomb", "wide", "large"],
)
def test_input_past_a_limit_is_refused(read, text, words):
    document = read(text)
    (problem,) = document.problems
    assert (document.root, problem.kind) == (None, "limit")
    assert words in problem.message
