import hashlib
import pickle
import typing

import pytest

from wflint import lean


class Lean(lean.NamedTuple):
    name: str
    size: int = 1


class Real(typing.NamedTuple):
    name: str
    size: int = 1


@pytest.mark.parametrize(
    "use",
    [
        lambda kind: kind("a"),
        lambda kind: kind(size=2, name="a").size,
        lambda kind: kind._make(iter(["a", 2])).name,
        lambda kind: kind("a")._replace(size=3)._asdict(),
        lambda kind: (kind._fields, kind.__match_args__, hash(kind("a"))),
        lambda kind: pickle.loads(pickle.dumps(kind("a", 2))).size,
        lambda kind: repr(kind("a")).removeprefix(kind.__name__),
    ],
)
def test_a_record_behaves_like_a_named_tuple(use):
    assert use(Lean) == use(Real)


def test_sha256():
    assert lean.sha256(b"a").digest() == hashlib.sha256(b"a").digest()
