"""What the server keeps between edits."""

import gc

from harness import MAIN, examples_in, split_files
from samples import repository
from wflint.engine.manual import docstring
from wflint.engine.registry import all_rules
from wflint.lsp.workbench import Workbench
from wflint.source.file import SourceFile


def test_no_cache_keeps_an_old_text(tmp_path):
    """Over an example of every rule, so that each analysis has its turn."""
    bench, path = Workbench(), repository(tmp_path, wflint="profile: strict") / MAIN
    examples = (examples_in(docstring(rule))[0] for rule in all_rules().values())
    texts = [files[MAIN] for each in examples if MAIN in (files := split_files(each.text))]
    assert len(texts) > 200
    for text in texts:
        bench.set_text(path, text)
        bench.lint(path)
    assert bench.complaints == []
    bench.set_text(path, "on: push")
    gc.collect()
    assert [each.text for each in gc.get_objects() if type(each) is SourceFile and each.path == path] == ["on: push"]
