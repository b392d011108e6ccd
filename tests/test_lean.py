import copy
import pickle

import pytest

from wflint.lean import NamedTuple, cached_property


class Place(NamedTuple):
    line: int
    column: int = 1

    @property
    def is_first(self):
        return self.line == 1


class Size(NamedTuple):
    width: int
    height: int


def test_a_record_behaves_as_a_named_tuple():
    place = Place(3)
    assert place == (3, 1) == Place(column=1, line=3)
    assert (place.line, place.column, place.is_first) == (3, 1, False)
    assert place._replace(column=7)._asdict() == {"line": 3, "column": 7}
    assert Place._make(iter([3, 7])).column == 7
    assert repr(place) == "Place(line=3, column=1)"
    assert not hasattr(place, "__dict__")


def test_records_of_one_size_keep_their_own_names_and_defaults():
    assert Size(height=2, width=5) == (5, 2)
    assert not isinstance(Size(5, 2), Place)
    with pytest.raises(TypeError, match="height"):
        Size(5)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda record: pickle.loads(pickle.dumps(record))])
def test_a_record_survives_copying(duplicate):
    assert repr(duplicate(Place(3, 4))) == "Place(line=3, column=4)"


def test_mistakes_are_refused():
    with pytest.raises(TypeError, match="row"):
        Place(1)._replace(row=2)
    with pytest.raises(TypeError):

        class Backwards(NamedTuple):
            first: int = 0
            second: int


def test_a_cached_property_is_computed_once_until_it_is_dropped():
    class Counter:
        calls = 0

        @cached_property
        def value(self):
            self.calls += 1
            return self.calls

    counter = Counter()
    assert (counter.value, counter.value) == (1, 1)
    del counter.__dict__["value"]
    assert counter.value == 2
