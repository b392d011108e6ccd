import json
import re

import pytest

from commits import CHECKOUT, commit, job, workflow, write
from harness import MAIN, wflint
from samples import BROKEN, CLEAN, RULE

ACTION = ".github/actions/test/action.yml"
CALLED = ".github/workflows/called.yml"
TIMEOUT = "timeout-minutes: 5"
SECRET = "env: {KEY: '${{ secrets.KEY }}'}"
GPUS = "linux.g5.48xlarge.nvidia.gpu"
BOTH = "[push, pull_request]"


def review(folder, before, after, format="json"):
    before, after = (each if isinstance(each, dict) else {MAIN: each} for each in (before, after))
    commit(folder, before)
    done = wflint("review", "--since", "HEAD", "--format", format, cwd=write(folder, after))
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout) if format == "json" else done.stdout


def lines(found):
    return [f"{each['summary']} [{' '.join(each['events'])}]" for each in found["differences"]]


def with_keys(*keys, on="push", steps=(), runner="ubuntu-latest"):
    return workflow(job("test", *steps, keys=(TIMEOUT, *keys), runner=runner), on=on)


def matrix(text, *keys):
    return with_keys(f"strategy: {{matrix: {text}}}", *keys, on="pull_request")


def cached(key, more=""):
    return with_keys(steps=(CHECKOUT, f'{{name: deps, uses: actions/cache@v5, with: {{path: x, key: "{key}"{more}}}}}'))


HASHED = "a-${{ hashFiles('*.lock') }}"
CASES = {
    "a job stops under one event": (
        with_keys(on=BOTH),
        with_keys("if: github.event_name == 'push'", on=BOTH),
        ["stops running [pull_request]", "runner hours, at worst: 0.083 -> 0 [pull_request]"],
    ),
    "a step stops under one event": (
        with_keys(on=BOTH, steps=["run: make", "run: make docs"]),
        with_keys(on=BOTH, steps=["run: make", "{run: make docs, if: github.event_name == 'push'}"]),
        ["no longer runs the step `make docs` [pull_request]"],
    ),
    "a leg is swapped": (
        matrix("{py: [a, b]}"),
        matrix("{py: [b, c]}"),
        [
            "no longer reported: `test (a)` [pull_request]",
            "stops running for `a` [pull_request]",
            "starts running for `c` [pull_request]",
            "newly reported: `test (c)` [pull_request]",
        ],
    ),
    "an axis renames every check": (
        matrix("{py: [a]}"),
        matrix("{py: [a], os: [x]}"),
        ["`test (a)` becomes `test (a, x)` [pull_request]"],
    ),
    "a job is renamed": (
        workflow(job("a"), on="merge_group"),
        workflow(job("b"), on="merge_group"),
        ["`a` becomes `b` [merge_group]", "job `a` is now `b` []"],
    ),
    "a condition that cannot be decided": (
        with_keys("if: vars.A == 'x'"),
        with_keys("if: vars.A != 'x'"),
        ["`if` is `vars.A != 'x'`, was `vars.A == 'x'` [push]"],
    ),
    "a filter": (
        with_keys(on="{pull_request: {}}"),
        with_keys(on="{pull_request: {paths: ['**.py']}}"),
        ["its trigger is now filtered by `paths`: `**.py` [pull_request]"],
    ),
    "scopes": (
        with_keys("permissions: {contents: write, issues: read}"),
        with_keys("permissions: {contents: read, issues: read, id-token: write}"),
        ["its token gains `id-token: write` [push]", "its token loses `contents: write` [push]"],
    ),
    "a secret, where a step can run": (
        with_keys(on=BOTH, steps=["{run: make, if: github.event_name == 'push'}"]),
        with_keys(on=BOTH, steps=[f"{{run: make, if: github.event_name == 'push', {SECRET}}}"]),
        ["gains the secret `KEY` [push]", "`env.KEY` of `make` is `${{ secrets.KEY }}`, was not set [push]"],
    ),
    "a gate against forks is dropped": (
        with_keys(
            SECRET, "if: github.event.pull_request.head.repo.full_name == github.repository", on="pull_request_target"
        ),
        with_keys(SECRET, on="pull_request_target"),
        [
            "a run that outsiders can start has `secrets.KEY` [pull_request_target]",
            "`if` is not set, was `github.event.pull_request.head.repo.full_name == github.repository`"
            " [pull_request_target]",
        ],
    ),
    "machines and money": (
        {MAIN: workflow(job("test", keys=["timeout-minutes: 30"]), on="pull_request")},
        {
            MAIN: workflow(job("test", runner=GPUS, keys=["timeout-minutes: 60"]), on="pull_request"),
            ".github/wflint.yml": f"runners: {{{GPUS}: {{cost-per-hour: 16}}}}",
        },
        [
            f"a fork's code runs on `{GPUS}` [pull_request]",
            "accelerators: `none` -> `8 x A10G` [pull_request]",
            f"runner: `ubuntu-latest` -> `{GPUS}` [pull_request]",
            "accelerator hours, at worst: 0 -> 8 [pull_request]",
            "cost, at worst: 0 + 1 unknown -> 16 [pull_request]",
            "timeout: 30 min -> 1 h [pull_request]",
            "runner hours, at worst: 0.5 -> 1 [pull_request]",
        ],
    ),
    "code from elsewhere": (
        with_keys("container: python:3.12", steps=["uses: acme/a@v1"]),
        with_keys("container: python:3.13", steps=["uses: acme/a@v2", "uses: acme/b@v1"]),
        [
            "newly runs the step `acme/b` [push]",
            "new in this repository: `acme/b@v1` []",
            "`acme/a`: `v1` -> `v2` []",
            "`python`: `3.12` -> `3.13` []",
        ],
    ),
    "a cache's key": (
        cached("a"),
        cached("b"),
        ["the cache of `deps` starts cold: its key changed [push]", "`with.key` of `deps` is `b`, was `a` [push]"],
    ),
    "a hashed file": (
        {MAIN: cached(HASHED), "uv.lock": "1"},
        {"uv.lock": "2"},
        ["the cache of `deps` starts cold: `uv.lock` changed [push]"],
    ),
    "a hashed file, with a fallback": (
        {MAIN: cached(HASHED, ", restore-keys: a-"), "uv.lock": "1"},
        {"uv.lock": "2"},
        ["the cache of `deps` misses, and falls back to an older one: `uv.lock` changed [push]"],
    ),
    "a script on disk": (
        {MAIN: with_keys(steps=[CHECKOUT, "run: bash ./ci/test.sh"]), "ci/test.sh": "a"},
        {"ci/test.sh": "b"},
        ["uses a file that changed: `ci/test.sh` [push]"],
    ),
    "one unknown for another": (
        with_keys(steps=["{name: a, run: 'echo ${{ github.sha }}'}"]),
        with_keys(steps=["{name: a, run: 'echo ${{ github.run_id }}'}"]),
        ["another script in the step `a` [push]"],
    ),
    "the order of steps": (
        with_keys(steps=["run: a", "run: b", "run: c"]),
        with_keys(steps=["run: c", "run: a", "run: b"]),
        ["runs the step `c` at another point [push]"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_differences(name, tmp_path):
    before, after, expected = CASES[name]
    found = review(tmp_path, before, after)
    assert [line for line in lines(found) if "for forks" not in line] == expected
    assert not found["unchanged"]


STEPS = """
    on: [push, pull_request]
    jobs:
      test:
        runs-on: ubuntu-latest
        strategy: {matrix: {py: ['3.12', '3.13']}}
        steps:
          - uses: actions/checkout@v7
"""
INLINE = (
    STEPS
    + """\
          - id: tag
            run: echo "tag=$(git describe)" >> "$GITHUB_OUTPUT"
          - run: tox -e ${{ matrix.py }} -- ${{ github.sha }}
            if: vars.SKIP != matrix.py
            env:
              KEY: ${{ secrets.KEY }}
          - run: echo ${{ steps.tag.outputs.tag }}
"""
)
REFACTORINGS = {
    "steps move into an action": (
        INLINE,
        {
            MAIN: STEPS
            + """\
          - id: tested
            uses: ./.github/actions/test
            with:
              python: ${{ matrix.py }}
              key: ${{ secrets.KEY }}
              skip: ${{ vars.SKIP }}
          - run: echo ${{ steps.tested.outputs.version }}
""",
            ACTION: """
                name: Test
                description: Runs the tests
                inputs: {python: {}, key: {}, skip: {}, commit: {default: '${{ github.sha }}'}}
                outputs: {version: {value: '${{ steps.tag.outputs.tag }}'}}
                runs:
                  using: composite
                  steps:
                    - id: tag
                      run: echo "tag=$(git describe)" >> "$GITHUB_OUTPUT"
                      shell: bash
                    - name: Test
                      run: tox -e ${{ inputs.python }} -- ${{ inputs.commit }}
                      if: inputs.skip != inputs.python
                      shell: bash
                      env:
                        KEY: ${{ inputs.key }}
            """,
        },
    ),
    "a file is renamed": (CLEAN, {MAIN: None, CALLED: "# a comment\n" + CLEAN}),
    "a named job gets another id": (
        workflow(job("a", keys=["name: Build"]), job("b", "run: x", keys=["needs: a", "if: needs.a.result != vars.X"])),
        workflow(job("c", keys=["name: Build"]), job("b", "run: x", keys=["needs: c", "if: needs.c.result != vars.X"])),
    ),
    "settings move to the top": (
        workflow(job("a", keys=["env: {A: b}", "permissions: {contents: read}"]), top=""),
        workflow(job("a", keys=[]), top="env: {A: b}\npermissions: {contents: read}\n"),
    ),
    "an entry of include adds a key": (matrix("{py: [a]}"), matrix("{py: [a], include: [{py: a, spare: x}]}")),
    "a file is only touched": ({MAIN: cached(HASHED), "uv.lock": "1"}, {"uv.lock": "1", "src/a.py": ""}),
}


@pytest.mark.parametrize("name", REFACTORINGS)
def test_a_refactoring_leaves_behaviour_unchanged(name, tmp_path):
    assert "Behaviour is unchanged" in review(tmp_path, *REFACTORINGS[name], format="text")


def test_moving_a_job_into_a_called_workflow_only_renames_its_check(tmp_path):
    callee = workflow(
        job("test", keys=[SECRET.replace(".KEY", ".PASSED")]), on="{workflow_call: {secrets: {passed: {}}}}"
    )
    caller = f"  ci:\n    uses: ./{CALLED}\n    secrets:\n      passed: ${{{{ secrets.KEY }}}}\n"
    found = review(tmp_path, workflow(job("test", keys=[SECRET])), {MAIN: workflow(caller), CALLED: callee})
    assert lines(found) == ["`test` becomes `ci / test` [push]", "job `test` is now `ci/test` []"]


def test_findings_come_last_and_decide_the_exit_code(tmp_path):
    found = review(tmp_path, BROKEN, BROKEN.replace("biuld", "gone"))
    assert ([each["rule"] for each in found["findings"]], found["fixed"]) == ([RULE], 1)
    done = wflint("review", cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "New or worse: 1 error. 1 fixed.")
    assert wflint("review", "--fail-on", "never", cwd=tmp_path).returncode == 0


def test_a_huge_change_fits_a_screen_and_a_comment(tmp_path):
    def many(word):
        return workflow(
            *(
                job(f"j{n}", f"{{run: make, env: {{A{n}: {word * 20}}}}}", keys=[f"needs: {word}{n}"])
                for n in range(400)
            )
        )

    text = review(tmp_path, many("old"), many("new"), "markdown")
    assert 30_000 < len(text) < 65_536
    assert "more are left out here" in text
    short, whole = (wflint("review", "--select", "cache", *flags, cwd=tmp_path).stdout for flags in ([], ["--all"]))
    assert short.count("\n") < 60 < 800 < whole.count("\n")


@pytest.mark.parametrize("format", ["text", "markdown", "json", "html"])
def test_a_files_text_stays_text(format, tmp_path):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    step = '{run: x, name: "` <script>|@team ##[error] \\e[31m"}'
    before = with_keys(f"env: {{A: {token}}}")
    text = review(tmp_path, before, with_keys("env: {A: b}", steps=["run: make", step]), format)
    text = wflint("review", "--format", "json", cwd=tmp_path).stdout if format == "json" else text
    assert "script" in text
    text = re.sub("`[^`]*`", "", text) if format == "markdown" else text  # nothing in a code span is markup
    assert not [each for each in (token[4:20], "\x1b") if each in text]
    assert ("<script>" not in text) if format in ("html", "markdown") else "##[" not in text


def test_a_syntax_error_that_comes_or_goes_is_a_difference(tmp_path):
    malformed = CLEAN.replace("jobs:", "defaults: 3\njobs:")
    assert [each["kind"] for each in review(tmp_path, CLEAN, malformed)["differences"]] == ["refused"]
    assert [each["kind"] for each in review(tmp_path, malformed, CLEAN)["differences"]] == ["accepted"]


def test_a_new_job_is_a_high_risk_only_for_what_its_workflow_did_not_have(tmp_path):
    old = job("a", keys=[SECRET])
    new = job("b", "run: x", keys=["env: {A: '${{ secrets.KEY }}', B: '${{ secrets.OTHER }}'}"])
    found = review(tmp_path, workflow(old), workflow(old, new))["differences"]
    gained = {each["risk"]: each["names"] for each in found if each["kind"] == "secret-gained"}
    assert gained == {"high": ["OTHER"], "low": ["KEY"]}


def test_a_script_that_is_handed_to_a_workflow_elsewhere(tmp_path):
    call = workflow("  a:\n    uses: acme/ci/.github/workflows/run.yml@v1\n    with: {script: bash ci/test.sh}\n")
    found = review(tmp_path, {MAIN: call, "ci/test.sh": "a"}, {"ci/test.sh": "b"})
    assert lines(found) == ["uses a file that changed: `ci/test.sh` [push]"]


@pytest.mark.parametrize("name", [".github/wflint-baseline.json", ".github/bots/renovate.json", "rulesets/main.json"])
def test_a_file_that_is_only_searched_for_required_checks_is_not_used_by_a_job(tmp_path, name):
    found = review(tmp_path, {MAIN: with_keys(on=BOTH, steps=[CHECKOUT]), name: "{}"}, {name: '{"a": 1}'})
    assert (lines(found), found["unchanged"]) == ([], True)


@pytest.mark.parametrize("name", ["zizmor.yml", "org/wflint.yml"])
def test_a_linter_s_config_is_not_used_by_a_job(tmp_path, name):
    before = {MAIN: with_keys(steps=[CHECKOUT]), ".github/wflint.yml": "extends: ../org/wflint.yml"}
    found = review(tmp_path, before | {"org/wflint.yml": "{}", name: "{}"}, {name: "{}  # edited"})
    assert (lines(found), found["unchanged"]) == ([], True)


def test_the_cache_of_a_setup_action(tmp_path):
    setup = "{uses: actions/setup-python@v6, with: {python-version: '3.13', cache: pip}}"
    before = {MAIN: with_keys(steps=[CHECKOUT, setup]), "requirements.txt": "a"}
    found = review(tmp_path, before, {"requirements.txt": "b"})
    assert lines(found) == ["the cache of `actions/setup-python` starts cold: `requirements.txt` changed [push]"]
