import pytest

from wflint.wording import nearest

MANY = [f"{verb}-{number}" for verb in ("build", "test", "deploy") for number in range(600)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("biuld-417", "build-417"), ("Deploy_33", "deploy-33"), ("test-417x", "test-417"), ("release", None)],
)
def test_a_slip_is_traced_among_many_names(written, meant):
    assert nearest(written, MANY) == meant


def test_a_name_with_a_nul_does_not_shift_the_others():
    assert nearest("pakage", ["a\0b", "package", "upload"]) == "package"
