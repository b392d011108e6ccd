"""The `catalog` of a config: what it teaches the rules, whom it holds for, and how it can be wrong."""

import json
import re

import pytest

import wflint
from commits import commit, findings, rules, write
from harness import MAIN, ROOT, lay, lint_example, lint_path
from harness import wflint as run_wflint
from wflint.engine.linting import Options, lint_target
from wflint.engine.targets import find_targets
from wflint.source.file import SourceFile
from wflint_schemas import schema

CONFIG = ".github/wflint.yml"
ACTIONS, PROGRAMS = (
    re.search(r"(?ms)^```yaml\n(.*?)^```$", (ROOT / "docs" / page).read_text(encoding="utf-8"))[1]
    for page in ("actions.md", "programs.md")
)
JOB = """
permissions: {{contents: read}}
strategy: {{matrix: {{python: ["3.12", "3.13"]}}}}
steps:
  - uses: actions/checkout@v6
{}
# file: pyproject.toml
# file: tools/shipit
# mode: 755
# file: ci/check.sh
shipit check --config gone.toml
"""
STASH = "  - {uses: Acme/stash@v1, id: s, with: {folder: .venv, label: '${{ hashFiles(''pyproject.toml'') }}'%s}}\n"
PRUNING = JOB.format(STASH % ", prune: true" + "  - run: shipit push --sign-with key")


def with_config(example, config):
    return f"{example}# file: {CONFIG}\n{config}\n"


@pytest.mark.parametrize(
    ("config", "steps", "rule"),
    [
        (ACTIONS, STASH % ", prun: true", "action/unknown-input"),
        (ACTIONS, "  - {uses: acme/stash@main, with: {folder: a}}", "action/missing-input"),
        (ACTIONS, STASH % "" + "  - run: echo ${{ steps.s.outputs.hits }}", "expression/unknown-output"),
        (ACTIONS, STASH % "" + "  - run: uv sync --python ${{ matrix.python }}", "cache/key-misses-matrix"),
        (ACTIONS, STASH % ", prune: true", "permissions/missing-scope"),
        (ACTIONS, STASH % "" + "  - {uses: actions/download-artifact@v6, with: {name: a}}", "artifact/never-uploaded"),
        (ACTIONS, "  - {uses: acme/checkout@v1, with: {path: b}}\n  - run: bash b/gone.sh", "paths/missing-file"),
        (PROGRAMS, "  - run: sudo shipit check --config gone.toml", "paths/missing-file"),
        (PROGRAMS, "  - run: bash ci/check.sh", "paths/missing-file"),
        (PROGRAMS, "  - run: shipit check | tee log", "shell/missing-pipefail"),
        (PROGRAMS, "  - run: shipit upload --sign-with key", "permissions/missing-scope"),
        (PROGRAMS, "  - run: with-gpu-lock pytest | tee log", "shell/missing-pipefail"),
        (PROGRAMS, "  - run: acme-pip install -r gone.txt", "paths/missing-file"),
        (
            "catalog: {programs: {shipit: {is_in_project: true, role: test}}}",
            "  - run: ./tools/shipit | tee log",
            "shell/missing-pipefail",
        ),
        (
            "catalog: {actions: {acme/shell: {code_inputs: {command: bash}}}}",
            "  - {uses: acme/shell@v1, with: {command: 'echo ${{ github.event.head_commit.message }}'}}",
            "injection/untrusted-in-script",
        ),
        (
            "catalog: {actions: {acme/old: {upkeep: {archived: acme/new}}}}",
            "  - uses: acme/old@v1",
            "action/archived",
        ),
        (
            "catalog: {programs: {git: {commands: {ship: {effects: [{does: ReadFile, path: '0'}]}}}}}",
            "  - run: git ship gone.txt",
            "paths/missing-file",
        ),
    ],
    ids=lambda value: value[-40:],
)
def test_an_entry_lets_a_built_in_rule_see(config, steps, rule, tmp_path):
    example = JOB.format(steps)
    assert rule not in [each.rule for each in lint_example(tmp_path, example)]
    assert rule in [each.rule for each in lint_example(tmp_path, with_config(example, config))]


def test_what_an_interface_leaves_out_is_open(tmp_path):
    example = JOB.format(STASH % "" + "  - run: echo ${{ steps.s.outputs.any }}")
    config = "catalog: {actions: {acme/stash: {interface: {required: [folder]}}}}"
    found = lint_example(tmp_path, with_config(example, config))
    assert [each.message for each in found if each.severity != "note"] == []


def test_a_described_action_is_no_look_alike(tmp_path):
    example = "- uses: actions/checkouts@v6\n"
    assert "action/misspelt-name" in [each.rule for each in lint_example(tmp_path, example)]
    found = lint_example(tmp_path, with_config(example, "catalog: {actions: {actions/checkouts: {}}}"))
    assert "action/misspelt-name" not in [each.rule for each in found]


def scopes(found):
    return [each.message for each in found if each.rule == "permissions/missing-scope"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_entries_hold_only_for_their_own_repository(jobs, tmp_path):
    configs = {"a": ACTIONS, "b": "{}", "c": PROGRAMS, "d": "{}", "e": ACTIONS}
    for name, config in configs.items():
        lay(tmp_path / name, with_config(PRUNING, config))
    together = findings(tmp_path, "--jobs", jobs, "--select", "permissions/missing-scope", *configs)
    assert [(each["path"][0], "id-token" in each["message"]) for each in together] == [
        ("a", False),
        ("c", True),
        ("e", False),
    ]


def test_a_kept_repository_follows_its_config(tmp_path):
    """As in an editor, where the files stay parsed while the config is typed and other repositories are linted."""
    (target,) = find_targets([lay(tmp_path / "kept", PRUNING)])
    other = lay(tmp_path / "other", with_config(PRUNING, PROGRAMS))
    kept, config = target.open(), target.root / CONFIG
    for text, count in [("{}", 0), (ACTIONS, 1), (ACTIONS, 1), ("{}", 0), (PROGRAMS, 1)]:
        kept.replace(config, SourceFile(config, text))
        assert len(scopes(lint_target(target, Options(), kept).diagnostics)) == count
        assert len(scopes(lint_path(other))) == 1


def test_both_sides_of_a_change_are_read_with_the_new_entries(tmp_path):
    commit(lay(tmp_path, PRUNING))
    write(tmp_path, {CONFIG: ACTIONS})
    assert "permissions/missing-scope" in rules(tmp_path)
    assert rules(tmp_path, "--since", "HEAD") == []
    write(tmp_path, {MAIN: (tmp_path / MAIN).read_text().replace("folder:", "foldr:")})
    assert "action/unknown-input" in rules(tmp_path, "--since", "HEAD")


def test_entries_of_different_files_may_be_like_each_other(tmp_path):
    write(tmp_path, {"org.yml": "catalog: {programs: {one: {like: two}, two: {role: test}}}"})
    config = "extends: ../org.yml\ncatalog: {programs: {two: {like: three}, three: {like: pytest}}}"
    found = lint_example(tmp_path, with_config("- run: one | tee log\n", config))
    assert "shell/missing-pipefail" in [each.rule for each in found]


@pytest.mark.parametrize(
    ("kind", "entry", "place", "said"),
    [
        ("actions", "acme/x@v1: {}", "acme/x@v1", "without a ref"),
        ("programs", "bin/x: {}", "bin/x", "without a folder"),
        ("actions", "acme/x:", "acme/x", "must be a mapping"),
        ("actions", "acme/x: {efects: []}", "efects", "did you mean `effects`?"),
        ("actions", "acme/x: {effects: [{does: Uplod}]}", "Uplod", "did you mean `Upload`?"),
        ("actions", "acme/x: {effects: [{does: Upload, nam: a}]}", "nam", "did you mean `name`?"),
        ("actions", "acme/x: {effects: [{path: a}]}", "path", "lacks `does`"),
        ("actions", "acme/x: {effects: [Upload]}", "Upload", "must be a mapping"),
        ("actions", "acme/x: {effects: [{does: UseDevice}]}", "UseDevice", "cannot follow"),
        ("actions", "acme/x: {interface: {inputs: a}}", "a}", "must be a list"),
        ("actions", "acme/x: {like: actions/chekout}", "actions/chekout", "did you mean `actions/checkout`?"),
        ("actions", "acme/x: {upkeep: {shut_off: {ranges: [], since: x}}}", "shut_off", "table"),
        ("programs", "x: {like: y}, y: {like: x}", "y}", "like itself"),
        ("programs", "x: {effects: [{does: WriteFile}]}", "WriteFile", "lacks `path`"),
        ("programs", "x: {commands: {a: {effects: [{does: Publish, if: ['0~(']}]}}}", "'0~('", "regular expression"),
        ("programs", "x: {commands: {a: {rol: test}}}", "rol", "did you mean `role`?"),
        ("programs", "x: {commands: {a: {like: pytest}}}", "pytest", "whole program"),
        ("programs", "x: {interprets: {option: '['}}", "'['", "regular expression"),
        ("programs", "x: {container: runs}", "runs", "subcommand"),
    ],
)
def test_a_bad_entry_is_a_located_error(kind, entry, place, said, tmp_path):
    line = f"  {kind}: {{{entry} }}"
    with pytest.raises(wflint.UsageError) as raised:
        wflint.lint(lay(tmp_path, with_config("- run: make\n", f"catalog:\n{line}")))
    first = str(raised.value).splitlines()[0]
    assert f"wflint.yml:2:{line.index(place) + 1}: " in first
    assert said in first


def test_no_effect_that_passes_the_checks_crashes_a_rule(tmp_path):
    operands = {"ReadEnv": {"names": ["A"]}, "UseLockFile": {"names": ["a.lock"]}}
    operands |= {"ReadFile": {"path": "0"}, "WriteFile": {"path": "0"}}
    catalog, steps = {"actions": {}, "programs": {}}, []
    for kind, effects in schema("catalog")["x-effects"].items():
        for does in effects:
            name = f"acme/{does}" if kind == "actions" else does
            catalog[kind][name] = {"effects": [{"does": does, **operands.get(does, {})}]}
            steps.append(f"  - uses: {name}@v1" if kind == "actions" else f"  - run: {name} a")
    lay(tmp_path, with_config(JOB.format("\n".join(steps)), json.dumps({"catalog": catalog})))
    done = run_wflint("--profile", "strict", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
