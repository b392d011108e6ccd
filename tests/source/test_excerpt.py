import random
from pathlib import Path

import pytest

from wflint.source import loader
from wflint.source.file import SourceFile

JOB = """\
  job{0}:
    env: &env{0} {{A: b}}
    steps:
      - &first{0}
        run: |
          echo "a: b"
      - name: 'two
          lines'
        env: *env{0}
      - *first{0}
      - uses: a/b@v1  # note
        with:
          list:
          - one
          -
            two
"""
SLIPS = ["\t", " ", ": ", "'", '"', "[", "{", "- ", "\n", "*", "[a:b]", "${{ x }}: y: z"]


def workflow(jobs):
    return "on: push\njobs:\n" + "".join(JOB.format(number) for number in range(jobs))


def problems(text):
    document = loader.load(SourceFile(Path("w.yml"), text))
    return document.root is None, [(each.span[1:], each.message) for each in document.problems]


def test_an_excerpt_is_diagnosed_as_the_whole_file_is(monkeypatch):
    rng, text = random.Random(1), workflow(2)
    places = [rng.randrange(len(text) // 2, len(text)) for _ in range(120)]
    broken = [text[:at] + rng.choice(SLIPS) + text[at + rng.randrange(2) :] for at in places]
    expected = list(map(problems, broken))
    monkeypatch.setattr(loader, "_SLOW_TEXT", 20)
    assert list(map(problems, broken)) == expected
    assert sum(bool(found) for _, found in expected) > 40


@pytest.mark.skipif(not loader._has_c_parser(), reason="the pure parser has to read it all")
def test_the_slow_parser_reads_only_the_end_of_a_long_broken_file(monkeypatch):
    read, real = [], loader._pure_events
    monkeypatch.setattr(loader, "_pure_events", lambda text: read.append(len(text)) or real(text))
    text = workflow(300) + "     name: misplaced\n"
    _, [((start, _), message)] = problems(text)
    assert text[start:] == "name: misplaced\n"
    assert "does not line up" in message
    assert max(read) < 500
