import pytest

from wflint.engine import running, workers
from wflint.engine.linting import Options
from wflint.engine.targets import find_targets


@pytest.mark.parametrize("jobs", [1, 2])
def test_outcomes_keep_the_order_of_the_targets_over_several_rounds(tmp_path, monkeypatch, jobs):
    monkeypatch.setattr(workers, "_BYTES_PER_WORKER", 25_000)
    roots = [tmp_path / f"r{number}" for number in range(5)]
    for count, root in enumerate(roots, 1):
        (root / ".github/workflows").mkdir(parents=True)
        for number in range(count):
            (root / f".github/workflows/w{number}.yml").write_text("on: push\n")
    outcomes = running.lint_targets(find_targets(roots), Options(), jobs)
    assert [(each.root, each.file_count) for each in outcomes] == list(zip(roots, range(1, 6), strict=True))
