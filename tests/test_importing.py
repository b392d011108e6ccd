import os
import py_compile

import pytest

from wflint.importing import Finder


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "part.py"
    path.write_text("answer = 1\n")
    py_compile.compile(path, invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    return path


def answer(source):
    names = {}
    exec(Finder.find_spec("wflint.part", [str(source.parent)]).loader.get_code("wflint.part"), names)
    return names["answer"]


def rewrite(source, text, seconds_later):
    before = source.stat()
    source.write_text(text)
    os.utime(source, (before.st_atime, before.st_mtime + seconds_later))


def test_bytecode_stands_for_a_source_of_its_time_and_size(source):
    rewrite(source, "answer = 2\n", 0)
    assert answer(source) == 1


@pytest.mark.parametrize(("written", "seconds_later"), [(2, 5), (22, 0)])
def test_stale_bytecode_is_not_used(source, written, seconds_later):
    rewrite(source, f"answer = {written}\n", seconds_later)
    assert answer(source) == written


def test_missing_bytecode_is_no_fault(source):
    next(source.parent.glob("__pycache__/*")).unlink()
    assert answer(source) == 1


@pytest.mark.parametrize("name", ["other.part", "wflint.absent"])
def test_the_rest_is_left_to_the_standard_finders(source, name):
    assert Finder.find_spec(name, [str(source.parent)]) is None
