"""What the server keeps between edits."""

import gc

from harness import MAIN, examples_in, lay
from wflint.engine.manual import docstring
from wflint.engine.registry import all_rules
from wflint.lsp.workbench import Workbench
from wflint.source.file import SourceFile


def test_no_cache_keeps_an_old_text(tmp_path):
    """Over the example of every rule, so that each analysis has its turn."""
    bench, path, texts = Workbench(), tmp_path / MAIN, set()
    for rule in all_rules().values():
        lay(tmp_path, next(each for each in examples_in(docstring(rule)) if each.kind == "bad").text)
        if path.exists():
            (tmp_path / ".github/wflint.yml").write_text("profile: strict")
            texts.add(text := path.read_bytes().decode(errors="replace"))
            bench.set_text(path, text)
            bench.lint(path)
    assert len(texts) > 200
    bench.set_text(path, "on: push")
    gc.collect()
    alive = [each.text for each in gc.get_objects() if isinstance(each, SourceFile) and each.path == path]
    # A cache of the last one or two answers is no leak.
    assert 1 <= len(alive) <= 3, alive
