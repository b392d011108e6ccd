import pytest

from harness import lint_path, wflint
from samples import BROKEN, CLEAN, RULE, repository
from wflint import UsageError
from wflint.engine.registry import all_rules


@pytest.mark.parametrize(
    ("config", "severities"),
    [
        ("", ["error"]),
        ("# nothing yet\n", ["error"]),
        ("ignore: [needs]", []),
        ("select: [syntax]", []),
        ("select: [default]", ["error"]),
        (f"severity: {{{RULE}: note, needs: warning}}", ["note"]),
        ("exclude: [ci.yml]", []),
        ("exclude: [.github/workflows]", []),
        ("exclude: ['**/c?.yml']", []),
        ("exclude: [other.yml]", ["error"]),
        ("per-file-ignores: {.github/workflows/ci.yml: [needs]}", []),
        ("per-file-ignores: {ci.yml: [cache]}", ["error"]),
    ],
)
def test_keys(tmp_path, config, severities):
    assert [each.severity for each in lint_path(repository(tmp_path, wflint=config))] == severities


def test_flags_win_over_the_file(tmp_path):
    repository(tmp_path, wflint=f"ignore: [{RULE}]\nfail-on: never\n")
    assert wflint("--select", RULE, cwd=tmp_path).returncode == 0
    assert wflint("--select", RULE, "--fail-on", "error", cwd=tmp_path).returncode == 1


def test_strict_adds_rules(tmp_path):
    repository(tmp_path, CLEAN.replace("    timeout-minutes: 5\n", ""))
    added = {each.rule for each in lint_path(tmp_path, profile="strict")} - {each.rule for each in lint_path(tmp_path)}
    assert added
    assert all(all_rules()[id].is_strict for id in added)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("fail_on: error", "wflint.yml:1:1: `fail_on` is not a key of the wflint config"),
        ("profile: strickt", "did you mean `strict`"),
        ("ignore:\n  - needs/cylce", "wflint.yml:2:5: `needs/cylce` is no rule or area; did you mean `needs/cycle`"),
        ("runners:\n  gpu: {count: many}", "wflint.yml:2:16:"),
        ("- a", "wflint.yml:1:1:"),
        ("a: [", "wflint.yml:1:5: this `[`"),
    ],
)
def test_a_wrong_config_is_a_located_error(tmp_path, config, words):
    with pytest.raises(UsageError) as error:
        lint_path(repository(tmp_path, wflint=config))
    assert words in str(error.value)


IGNORE = f"# wflint: ignore[{RULE}] renamed on another branch"


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("biuld\n", f"biuld  {IGNORE}\n", []),
        ("    needs:", f"    {IGNORE}\n    # more words\n\n    needs:", []),
        ("  test:", f"  test:  {IGNORE}", []),
        ("jobs:", "# wflint: ignore[cache, needs]\njobs:", ["style/stale-suppression"]),
        ("make test\n", "make test\n# wflint: ignore-file[needs]\n", []),
        ("  build:", f"  build:  {IGNORE}", ["style/stale-suppression", RULE]),
        ("biuld\n", "biuld  # wflint: ignore\n", [RULE, "style/unknown-suppression"]),
        ("biuld\n", "biuld  # wflint: ignore[needs/unknown]\n", [RULE, "style/unknown-suppression"]),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_suppression(tmp_path, old, new, left, newline):
    repository(tmp_path, BROKEN.replace(old, new).replace("\n", newline))
    assert [
        each.rule
        for each in lint_path(
            tmp_path,
            profile="default",
            select=["cache", "needs", "style/stale-suppression", "style/unknown-suppression"],
        )
    ] == left


def test_a_suppression_inside_a_script_covers_its_line(tmp_path):
    script = "|\n          # wflint: ignore[expression]\n          echo ${{ a b }}\n          echo ${{ c d }}"
    (found,) = lint_path(repository(tmp_path, CLEAN.replace("make test", script)))
    assert found.location.excerpt.strip() == "echo ${{ c d }}"


def test_a_suppression_is_not_stale_while_its_rule_is_off(tmp_path):
    repository(tmp_path, f"# wflint: ignore-file[{RULE}, pinning/ambiguous-ref]\n{CLEAN}")
    assert lint_path(tmp_path, ignore=[RULE]) == []
