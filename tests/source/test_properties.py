"""Seeded properties of the loader and of edits."""

import random
import re

import pytest

from wflint.model.validation import to_data
from wflint.source import edits
from wflint.source.nodes import Mapping, Scalar, walk

WORDS = ["make", "\u00e9t\u00e9", "\U0001f680x", "a-b", "$X", "1.0", "a/b"]
GAPS = {
    "": [" ", "  ", "\n{pad}", " \n{pad} ", "\n\n{pad}"],
    "'": [" ", "''", ": ", " # ", "\n{pad}", "  \n\n{pad}", "\\"],
    '"': [" ", '\\"', "\\n", "\\t", "\\\\", "\\x20", "\\u0020", "\\U00000020", "\n{pad}", " \\\n{pad}", "\\ \n\n{pad}"],
    "|": [" ", " # ", "\t", "\n{pad}", "\n{pad}  ", " \n\n{pad}", "\n{pad}   \n{pad}", "\n \n{pad}"],
}
GAPS[">"] = GAPS["|"]


def written_scalar(rng, style):
    """A document with one scalar under `key`, and the words in that scalar."""
    words = [f"{rng.choice(WORDS)}{number}w" for number in range(rng.randint(1, 6))]
    gaps = [rng.choice(GAPS[style]).format(pad="    ") for _ in words]
    body = "".join(gap + word for gap, word in zip(["", *gaps], words, strict=False))
    if style in ("|", ">"):
        header = style + rng.choice(["", "-", "+", "2", "2-"]) + rng.choice(["", " # note"])
        value = header + rng.choice(["\n", "\n\n"]) + "    " + body
    else:
        value = style + body + style
    text = f"# \u00fc\U0001f680\ntop:\n  key: {rng.choice(['', '&a ', '!!str '])}{value}\n" + rng.choice(
        ["", "  next: 1\n"]
    )
    return text.replace("\n", rng.choice(["\n", "\r\n"])), words


@pytest.mark.parametrize("style", GAPS)
def test_spans_round_trip(read, style):
    rng = random.Random(f"spans{style}")
    for _ in range(150):
        text, words = written_scalar(rng, style)
        scalar = read(text).root.get("top", "key")
        for word in words:
            start = scalar.text.index(word)
            span = scalar.span_of(start, start + len(word))
            assert (span.start, span.text) == (text.index(word), word), text


@pytest.mark.parametrize("style", GAPS)
def test_replacing_part_of_a_scalar_gives_the_intended_text(read, style):
    rng = random.Random(f"replace{style}")
    made = 0
    for _ in range(120):
        text, words = written_scalar(rng, style)
        before = read(text).root
        scalar, word = before.get("top", "key"), rng.choice(words)
        new = rng.choice(
            ["x", "it's", 'say "hi"', "a: b", "a #b", "${{ a }}", "\\", "true", "3.10", "*", "a\nb", "", " a"]
        )
        start = scalar.text.index(word)
        if edit := edits.replace_in(scalar, start, start + len(word), new):
            made += 1
            expected = to_data(before)
            expected["top"]["key"] = scalar.text.replace(word, new)
            after = read(edits.apply_edits(text, [edit]))
            assert (after.problems, to_data(after.root)) == ([], expected), (text, word, new)
    assert made > 70


VALUES = [
    "1",
    "word",
    "'a # b'",
    "[a, b]",
    "{x: 1}",
    "|\n{pad}  text",
    ">-\n{pad}  a\n{pad}  b",
    "\n{pad}  x: 1",
    "\n{pad}- a",
    "",
    "*shared",
    "&own v",
    "|+\n{pad}  text\n",
]
NEW = ["plain", "3.10", "a: b", 5, True, ["a", "b, c"], {"x": "${{ y }}", "z": {"n": 1}}, {}, "", "\u00e9\x85"]


def written_mapping(rng):
    """A document with a mapping of one to three keys, and the path to it."""
    keys = rng.sample(["a", "b", '"c"'], rng.randint(1, 3))
    lead, pad, path = rng.choice([("top:\n  ", "  ", ()), ("top:\n  - ", "    ", (0,)), ("top:\n- ", "  ", (0,))])
    if rng.random() < 0.3:
        body = "{" + rng.choice([", ", f",\n{pad} "]).join(f"{key}: {rng.choice(VALUES[:5])}" for key in keys) + "}"
    else:
        values = [rng.choice(VALUES).replace("{pad}", pad) for _ in keys]
        notes = ["" if "\n" in value else rng.choice(["", "  # note"]) for value in values]
        body = f"\n{pad}".join(map("{}: {}{}".format, keys, values, notes))
    text = "first: &shared 0\n" + lead + body + rng.choice(["", "\n", "\nlast: 1\n"])
    return text.replace("\n", rng.choice(["\n", "\r\n"])), ("top", *path)


def at(tree, path):
    for part in path:
        tree = tree[part] if isinstance(tree, dict | list) else tree.get(part) if part == "top" else tree.items[part]
    return tree


@pytest.mark.parametrize("operation", ["add", "add under", "replace", "remove"])
def test_editing_a_mapping_gives_the_intended_data(read, operation):
    rng = random.Random(operation)
    made = 0
    for _ in range(250):
        text, path = written_mapping(rng)
        root = read(text).root
        expected, mapping = to_data(root), at(root, path)
        data, key, new = at(expected, path), rng.choice(list(mapping.entries)), rng.choice(NEW)
        if operation == "add":
            edit = edits.add_entries(mapping, {"new": new}, after=rng.choice([key, None]))
            data["new"] = new
        elif operation == "add under":
            key = key if isinstance(data[key], dict) else "env"
            edit = edits.add_under(mapping, key, {"new": new})
            data.setdefault(key, {})["new"] = new
        elif operation == "replace":
            edit = edits.replace_value(mapping.entries[key], new, mapping.is_flow)
            data[key] = new
        else:
            edit = edits.remove_entry(mapping, key)
            del data[key]
        if edit:
            made += 1
            changed = edits.apply_edits(text, [edit])
            after = read(changed)
            assert (after.problems, to_data(after.root)) == ([], expected), (text, changed)
            assert changed.count("# note") == text.count("# note")
            assert "\r" not in text or not re.search(r"(?<!\r)\n", changed)
    assert made > 100


SAMPLE = """\
name: "CI \\u00e9"
on: {push: {branches: [main]}}
env: &env
  A: 'it''s'
jobs:
  test:
    env: *env
    steps:
      - if: ${{ !cancelled() }}
        run: |
          make test
      - run: >-
          make
          docs
"""
PIECES = [
    *"\t\n\r :-#'\"\\[]{},&*!|>%@`?\0\u00a0\u201c\u2028\ufeff\x85",
    "---\n",
    "...\n",
    "```\n",
    "<<: ",
    "!!int ",
    "${{",
    "%TAG ",
    "\\U",
    "? ",
]


def test_no_input_raises_and_every_span_lies_in_the_file(read):
    rng = random.Random(7)
    for _ in range(600):
        text = SAMPLE[: rng.choice([None, None, rng.randrange(len(SAMPLE))])]
        for _ in range(rng.randint(1, 4)):
            start = rng.randint(0, len(text))
            text = text[:start] + rng.choice(["", *PIECES]) + text[start + rng.choice([0, 0, 1, 5]) :]
        document = read(text if rng.random() < 0.95 else rng.randbytes(40))
        assert document.root is not None or document.problems, text
        spans = [problem.span for problem in document.problems]
        for _, _, node in walk(document.root or Mapping(document.file, 0)):
            spans += [node.span, node.span_of(0, len(node.text))] if isinstance(node, Scalar) else [node.span]
        assert all(0 <= span.start <= span.end <= len(document.file.text) for span in spans), text
