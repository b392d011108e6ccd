"""The quick ways of matching many files agree with a plain recursion."""

from fnmatch import fnmatchcase

from hypothesis import given, settings
from hypothesis import strategies as st

from wflint.project.file_tree import FileTree
from wflint.project.globs import Glob
from wflint.project.repository import Repository

NAMES = st.sampled_from(["a", "b", "ab", "a.py", ".b"])
SEGMENTS = st.one_of(NAMES, st.sampled_from(["**", "*", "a*", "*b", "?", "[ab]", "[!a]*", "a*.p?"]))


def fits(segments, names, with_descendants):
    if not segments:
        return with_descendants or not names
    if segments[0] == "**":
        return any(fits(segments[1:], names[at:], with_descendants) for at in range(len(names) + 1))
    return bool(names) and fnmatchcase(names[0], segments[0]) and fits(segments[1:], names[1:], with_descendants)


@settings(max_examples=100)
@given(
    st.lists(SEGMENTS, min_size=1, max_size=4),
    st.sets(st.lists(NAMES, min_size=1, max_size=4).map("/".join), min_size=5, max_size=30),
    st.booleans(),
)
def test_matching(tmp_path_factory, segments, paths, with_descendants):
    paths = sorted(path for path in paths if not any(other.startswith(f"{path}/") for other in paths))
    repository = Repository(tmp_path_factory.getbasetemp())
    repository.listing = paths
    pattern, tree = Glob("/".join(segments), with_descendants), FileTree(repository)
    expected = [path for path in paths if fits(segments, path.split("/"), with_descendants)]
    assert list(tree.matching(pattern)) == list(filter(pattern.matches, paths)) == expected
    assert tree.has_match(pattern) == bool(expected)
