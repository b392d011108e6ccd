import random

from harness import MAIN, examples_in, lay, split_files
from lsp.assisting import AROUND, JOBS, in_step
from wflint.api import Facts
from wflint.engine import manual, registry
from wflint.lsp.assist.layout import read_layout
from wflint.lsp.assist.mending import is_sound, mended
from wflint.lsp.completion import complete
from wflint.lsp.hover import hover
from wflint.model.validation import to_data
from wflint.project.repository import Repository
from wflint.project.settings import Settings
from wflint.source.file import SourceFile
from wflint.source.loader import load
from wflint.source.nodes import walk
from wflint.static.typecheck import check_types


def _example_files():
    examples = (each for rule in registry.all_rules().values() for each in examples_in(manual.docstring(rule)))
    files = (pair for each in examples for pair in split_files(each.text).items())
    return [(name, text) for name, text in files if name.endswith(".yml") and len(text) < 5000]


def test_the_layout_agrees_with_the_parser_and_mending_leaves_a_sound_file_alone(tmp_path):
    compared = 0
    for name, text in _example_files():
        document = load(SourceFile(tmp_path / name, text))
        if is_sound(document) and not document.anchors and not document.problems:
            paths = {key.start: path for path, key, _ in walk(document.root) if key and path[-1] == key.text}
            keyed = [each for each in read_layout(text) if each.has_key]
            assert [each.path for each in keyed] == [paths.get(each.start) for each in keyed], text
            assert to_data(mended(document.file).root) == to_data(document.root), text
            compared += 1
    assert compared > 300


def test_no_cut_of_an_example_breaks_either(tmp_path):
    chance, files, answered = random.Random(19), _example_files(), 0
    lay(tmp_path, AROUND)
    repository = Repository(tmp_path)
    for name, whole in [*chance.sample(files, 150), *[(MAIN, in_step("run: a").partition("# file")[0])] * 20]:
        path, whole = tmp_path / name, whole.replace("\n", chance.choice(["\n", "\r\n"]))
        for offset in chance.sample(range(len(whole)), min(len(whole), 6)):
            rest = chance.choice(["", whole[offset + chance.randrange(40) :], whole[offset:]])
            typed = chance.choice(["", "", "${{ steps.", "'", '"', "[", "{", "\n  - ", "😀", ": ", "\t", "&", "*"])
            text, offset = whole[:offset] + typed + rest, offset + len(typed)
            repository.replace(path, SourceFile(path, text))
            facts = Facts(repository, Settings({}))
            found = complete(facts, path, offset)
            assert all(each.start <= offset <= each.end and "\n" not in text[each.start : each.end] for each in found)
            about = hover(facts, path, chance.randrange(len(text) + 1))
            answered += bool(found) + bool(about)
        repository.replace(path, None)
    assert answered > 150


def test_no_offered_read_is_one_that_the_type_checker_reports(tmp_path):
    path, checked = lay(tmp_path, in_step("run: a")) / MAIN, 0
    repository, template = Repository(tmp_path), JOBS.replace("HERE", "if: READ")

    def facts_with(read):
        repository.replace(path, SourceFile(path, template.replace("READ", read)))
        return Facts(repository, Settings({}))

    pending = [""]
    for start in pending:
        for each in complete(facts_with(start), path, template.index("READ") + len(start)):
            if each.kind not in ("function", "value") and not start.startswith("github.event."):
                facts = facts_with(start + each.text)
                assert not list(check_types(facts, repository.definition(path))), start + each.text
                pending += [f"{start}{each.text}."] if start != "github." else []
                checked += 1
    assert checked > 90
