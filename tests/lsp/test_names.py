"""Which places are one name, and what a rename does or refuses. `«»` marks each place, and `⟦⟧` a definition."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from harness import ROOT, examples_in, lay, lint_path
from wflint.api import Facts
from wflint.engine.linting import Options, open_target
from wflint.engine.targets import find_targets
from wflint.errors import UsageError
from wflint.lsp.called_files import called_at
from wflint.lsp.names.lookup import symbol_at
from wflint.lsp.names.renaming import rename, rename_edits
from wflint.lsp.outline import outline
from wflint.source.edits import apply_edits
from wflint.source.file import SourceFile

MARK = re.compile("[«⟦](.*?)[»⟧]")
CASES = (ROOT / "tests/lsp/names.md").read_text(encoding="utf-8")


def opened(folder):
    (target,) = find_targets([folder])
    return open_target(target, Options())[0]


def marked(folder, text):
    """The facts of an example, and its marks as path, offset, text and whether it defines."""
    marks = set()
    for path in [path for path in lay(folder, text).rglob("*") if path.is_file()]:
        content = path.read_text(encoding="utf-8")
        for number, mark in enumerate(MARK.finditer(content)):
            marks.add((path, mark.start() - 2 * number, mark[1], mark[0][0] == "⟦"))
        path.write_text(MARK.sub(r"\1", content), encoding="utf-8")
    return opened(folder), marks


def cases(kind):
    return [pytest.param(each, id=each.title) for each in examples_in(CASES) if each.kind == kind]


@pytest.mark.parametrize("example", cases("good"))
def test_each_place_finds_and_renames_all_the_others(example, tmp_path):
    facts, marks = marked(tmp_path, example.text)
    for path, offset, word, _ in sorted(mark for mark in marks if mark[0].suffix == ".yml"):
        for cursor in (offset, offset + len(word)):
            symbol = symbol_at(facts, path, cursor)
            assert {(span.file.path, span.start, span.text, defines) for span, defines in symbol.mentions} == marks
    edits = rename(facts, symbol, "fresh_name")
    assert {(span.file.path, span.start, new) for span, new in edits} == {(*each[:2], "fresh_name") for each in marks}


@pytest.mark.parametrize("example", cases("bad"))
def test_what_cannot_be_renamed_whole_is_refused(example, tmp_path):
    """The title has the reason, after the new name if that is the trouble."""
    new, _, reason = example.title.rpartition(" => ")
    facts, ((path, offset, word, _),) = marked(tmp_path, example.text)
    with pytest.raises(UsageError, match=re.escape(reason)) as refusal:
        rename(facts, symbol_at(facts, path, offset), new or "fresh_name")
    assert f"`{word}` cannot be renamed" in str(refusal.value)


def test_half_typed_text_is_answered_or_refused(tmp_path):
    draw, found = random.Random(19), 0
    for number, example in enumerate(examples_in(CASES)):
        facts, marks = marked(tmp_path / str(number), example.text)
        path, offset = min(mark[:2] for mark in marks if mark[0].suffix == ".yml")
        text = facts.repository.source(path).text
        for _ in range(4):
            at = draw.randrange(len(text))
            typed = text[:at] + draw.choice(["", "${{ ", "'", "[", ": ", "*a"]) + text[at + draw.choice([0, 3, 40]) :]
            facts.repository.replace(path, SourceFile(path, typed))
            facts = Facts(facts.repository, facts.settings)
            assert_nested(outline(facts.repository.definition(path)))
            for cursor in (min(offset, len(typed)), at):
                called_at(facts, path, cursor)
                if symbol := symbol_at(facts, path, cursor):
                    found += 1
                    with suppress(UsageError):
                        edits = rename_edits(facts, symbol, "fresh_name")
                        assert {edit.span.text.lower() for edit in edits} == {symbol.word.lower()}
    assert found > 50


def assert_nested(headings):
    """An editor rejects an outline whose name lies outside its range."""
    for each in headings:
        assert all(map(each.whole.contains, [each.span, *(child.whole for child in each.children)]))
        assert_nested(each.children)


def test_renaming_in_the_examples_of_the_rules_adds_no_finding(tmp_path):
    """Without the trial run of `rename`, which would hide a missed place."""
    draw = random.Random(19)
    pages = sorted((ROOT / "tests/cases").glob("*/*.md"))
    examples = [each.text for page in pages for each in examples_in(page.read_text(encoding="utf-8"))]
    examples = [text for text in examples if re.search(r"\b(steps|needs|matrix|inputs|env|secrets)\.|artifact@", text)]
    renamed = Counter()
    for number, text in enumerate(draw.sample([text for text in examples if "# repeat" not in text], 60)):
        folder = lay(tmp_path / str(number), text)
        before, facts = Counter(each.rule for each in lint_path(folder)), opened(folder)
        for path in facts.repository.workflow_paths + facts.repository.action_paths:
            source = facts.repository.source(path).text
            words = re.finditer(r"(?:(?:steps|needs|matrix|inputs|env|secrets|outputs)\.|\bname: )([\w-]+)", source)
            for offset in {word[1]: word.start(1) for word in words}.values():
                symbol = symbol_at(facts, path, offset)
                try:
                    edits = rename_edits(facts, symbol, symbol.span.text.replace("-", "_") + "_2") if symbol else []
                except UsageError:
                    continue
                files = {edit.span.file for edit in edits}
                for file in files:
                    file.path.write_bytes(
                        file.encode(apply_edits(file.text, (e for e in edits if e.span.file is file)))
                    )
                after = Counter(each.rule for each in lint_path(folder)) if files else before
                assert not after - before, f"renaming {symbol.word} in {text}"
                for file in files:
                    file.path.write_bytes(file.encode(file.text))
                renamed.update([symbol.kind] if files else [])
    assert set(renamed) >= {"job", "step", "output", "input", "matrix key", "variable", "artifact"}
