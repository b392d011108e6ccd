import re

import pytest

from harness import MAIN, lay
from lsp.assisting import AROUND, completions, in_step
from lsp.client import CURSOR, Editor, applied

CONFIG = "# file: .github/wflint.yml\n"
READS = {
    "matrix.": "OS cfg extra",
    "matrix.cfg.": "name gpus",
    "matrix['": "OS cfg extra",
    "matrix.OS == '": "linux mac",
    "steps.": "cache setup Version",
    "steps.version.": "outputs outcome conclusion",
    "steps.version.outputs.": "number from-script",
    "steps['setup'].outputs.P": "Prefix",
    "contains(steps.cache.outputs.": "cache-hit",
    "steps.cache.outcome != '": "success failure cancelled skipped",
    "needs.": "Prepare call",
    "needs.*.": "outputs result",
    "needs.prepare.outputs.": "Tag",
    "true && !needs.call.outputs.": "digest",
    "env.": "OF_STEP FROM_ACTION EARLY OF_JOB TOP",
    "vars.": "REGION",
    "github.event_name == '": "pull_request",
    "github.event.action == '": "opened synchronize reopened",
    "github.event.pull_request.head.": "ref sha label repo user",
    """fromJSON('{"One": {"a": 1}}').""": "One",
    "runner.os.": "",
    "nothing.": "",
    "matrix.OS ": "",
    "'matrix.": "",
    "1.": "",
}


def labels(folder, example):
    return [each.label for each in completions(folder, example)]


@pytest.mark.parametrize("read", READS)
def test_an_expression_offers_just_what_it_can_read(tmp_path, read):
    assert labels(tmp_path, in_step(f"run: |\n          echo ${{{{ {read}‸")) == READS[read].split()


@pytest.mark.parametrize(
    "line",
    [
        "run: echo ${{ matrix.‸ }}",
        "run: echo ${{ matrix.‸",
        "run: echo ${{ github.sha }} ${{ matrix.c‸fg }}",
        'run: "echo ${{ matrix.‸',
        "run: 'echo ${{ matrix[''‸",
        "run: |\n          echo ${{ open\n          # ${{ matrix.‸",
        "if: matrix.‸",
        "if: (a || 'b') && format('{0}', matrix.‸",
        "if: >-\n          a &&\n          matrix.‸",
        "if:\n          a &&\n          matrix.‸",
        'with: {a: [1], b: "${{ matrix.‸',
        "name: [unclosed\n        run: echo ${{ matrix.‸",
        'name: "unclosed\n        run: echo ${{ matrix.‸',
        "nam\n        run: echo ${{ matrix.‸",
        "run: echo ${{ matrix.‸\n       misplaced: 1\n        name: a: b",
        "run: echo ${{ matrix.‸\n        name: *nowhere",
    ],
)
def test_a_half_typed_file_is_understood(tmp_path, line):
    assert labels(tmp_path, in_step(line)) == ["OS", "cfg", "extra"]


@pytest.mark.parametrize(
    "line",
    [
        "run: echo matrix.‸",
        "run: echo ${{ a }} matrix.‸",
        "run: a # ${{ matrix.‸",
        "# ${{ matrix.‸",
        "run: |\n          ‸",
        "uses: ${{ matrix.‸",
        "if: secrets.‸",
        "shell: 'bash' ‸",
        "shell:‸",
    ],
)
def test_nothing_is_offered_where_nothing_fits(tmp_path, line):
    assert labels(tmp_path, in_step(line)) == []


JOB = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n"
STEPS = f"{JOB}    steps:\n"
CALL = "on: push\njobs:\n  a:\n    uses: ./.github/workflows/called.yml\n"
COMPOSITE = "# file: action.yml\ninputs: {a: {}}\nruns:\n  using: composite\n  steps:\n"
RULE = f"{CONFIG}rules:\n  house/a:\n    for: job\n"
BASE = "# file: .github/base.yml\nrules: {house/b: {for: job, require: false}}"
# What is among the offers and, after a `-`, what is not.
CASES = {
    "on: push\n‸": "jobs env -on -steps",
    "on: push\njobs:\n  a:\n    ‸": "runs-on steps uses needs",
    f"{JOB}    ti‸\n    steps: [run: a]": "timeout-minutes -runs-on -steps -uses -with",
    f"{CALL}    ‸": "with secrets needs -uses -runs-on -steps -env",
    f"{STEPS}      - ‸": "run uses name parallel wait",
    f"{STEPS}      - run: a\n        ‸": "shell env -run -uses -with",
    f"{STEPS}      - nmae: a\n        ‸": "run uses",
    f"{STEPS}    - uses: a/b@c\n      w‸": "with -shell -run",
    f"{STEPS}      - ru‸n: a": "run uses",
    f"{STEPS}      - {{run: a, ‸": "shell -run",
    f"{STEPS}      - wait: a\n        ‸": "name -wait-all -cancel -if",
    f"{STEPS}      - parallel:\n          - ‸": "run -background -parallel -wait",
    f"{STEPS}      - run: a\n        shell: ‸": "bash pwsh",
    f"{STEPS}      - {{id: b, background: true}}\n      - id: c\n      - wait: ‸": "b -c",
    f"{STEPS}      - uses: ./.github/actions/setup\n        with:\n          cuda: 1\n          ‸": "Token fast -cuda",
    f"{STEPS}      - with:\n          fe‸\n        uses: actions/checkout@v4": "fetch-depth ref",
    f"{STEPS}      - uses: ./.github/actions/setup\n        with:\n          fast: ‸": "true false",
    f"{STEPS}      - uses: ‸": "./.github/actions/setup actions/cache@v4 -./.github/workflows/called.yml",
    f"{STEPS}      - uses: actions/checkout@next\n        with:\n          ‸": "fetch-depth",
    f"{STEPS}      - {{uses: actions/checkout@v4, with: {{path: a}}}}\n      - uses: ‸": "./a/.github/actions/setup",
    f"{JOB}    strategy: ${{{{ a }}}}\n    name: ${{{{ matrix.Py }}}}\n    container: ${{{{ matrix.x‸ }}}}": "Py -x",
    f"{STEPS}      - {{uses: actions/cache@v4, with: {{key: a, ‸": "path -key",
    f"{STEPS}      - uses: $/‸": "$/.github/actions/setup -actions/cache@v4",
    "on: push\njobs:\n  a:\n    uses: ./‸": "./.github/workflows/called.yml -./.github/workflows/other.yml",
    f"{CALL}    with:\n      ‸": "dry size -key",
    f"{CALL}    secrets:\n      ‸": "key -dry",
    f"{CALL}    secrets: ‸": "inherit",
    "on: push\njobs:\n  a:\n    runs-on: ‸": "linux.g5.4xlarge.nvidia.gpu ubuntu-latest -ubuntu-20.04 -big -group",
    "on: push\njobs:\n  a:\n    runs-on: [self-hosted, lin‸": "linux.g5.4xlarge.nvidia.gpu -self-hosted -lin",
    "on: push\njobs:\n  a:\n    runs-on:\n      group: ‸": "big -ubuntu-latest",
    "on: push\njobs:\n  a:\n    runs-on: ${{ matrix.os }}\n    strategy: {matrix: {os: [‸": "macos-latest",
    f"{JOB}    strategy:\n      matrix:\n        py: [a]\n        exclude:\n          - ‸": "py -exclude",
    f"{JOB}    strategy:\n      matrix:\n        py: [a]\n        exclude:\n          - py: ‸": "a -macos-latest",
    f"{JOB}    strategy:\n      fail-fast: ‸": "true false",
    f"{JOB}    needs: [b, ‸]\n  b: {{}}\n  c: {{}}\n  d: {{needs: a}}\n  e: {{needs: d}}": "c -a -b -d -e",
    f"{JOB}    permissions:\n      contents: read\n      ‸": "id-token -contents -read-all",
    f"{JOB}    permissions:\n      id-token: ‸": "write none -read",
    f"{JOB}    permissions: ‸": "read-all -contents",
    "on:\n  push:\n  ‸": "schedule pull_request -push",
    "on:\n  - push\n  ‸": "-release",
    "on:\n- push\n‸": "jobs -release",
    "‸": "on jobs name",
    "on: [push, ‸]": "pull_request -push -schedule",
    "on:\n  push:\n    branches: [a]\n    ‸": "tags paths -types -branches -branches-ignore -workflows",
    "on:\n  release:\n    types: [created, ‸": "published -created -opened",
    "on:\n  workflow_dispatch:\n    inputs:\n      a:\n        type: ‸": "choice environment",
    "on:\n  workflow_call:\n    inputs:\n      a:\n        type: ‸": "boolean -choice",
    "on:\n  workflow_dispatch:\n    inputs:\n      a:\n        options: [x, y]\n        default: ‸": "x y",
    f"{JOB}    if: ‸": "github always contains -matrix -secrets -steps -env -hashFiles -needs",
    f"{STEPS}      - run: ${{{{ ‸": "secrets runner hashFiles -always -jobs -matrix -steps -inputs",
    f"{STEPS}      - run: ${{{{ github.event.‸": "head_commit repository -pull_request",
    f"{STEPS}      - run: ${{{{ secrets.N‸ }}}}": "GITHUB_TOKEN KEY -N",
    f"{STEPS}      - run: ${{{{ secrets.‸\n{CONFIG}secrets: [PYPI]": "GITHUB_TOKEN PYPI -KEY",
    f"{STEPS}      - run: ${{{{ job.‸": "status -services",
    f"{JOB}    services: {{db: {{image: a}}}}\n    steps:\n      - run: ${{{{ job.services.‸": "db",
    "on:\n  workflow_dispatch:\n    inputs: {Size: {}}\nrun-name: ${{ inputs.‸": "Size",
    "on:\n  workflow_dispatch:\n    inputs: {Size: {}}\nrun-name: ${{ github.event.inputs.‸": "Size",
    "on:\n  workflow_call:\n    outputs:\n      o:\n        value: ${{ jobs.‸\njobs: {a: {}}": "a",
    f"{JOB}    outputs:\n      o: ${{{{ steps.‸\n    steps: [id: s]": "s",
    f"{JOB}    strategy:\n      matrix: ${{{{ fromJSON('{{\"k\":[1]}}') }}}}\n    name: ${{{{ matrix.‸": "k",
    f"{COMPOSITE}    - run: a\n      ‸": "shell -timeout-minutes",
    f"{COMPOSITE}    - run: ${{{{ ‸": "inputs github -secrets -vars -needs",
    "# file: action.yml\nruns:\n  using: ‸": "composite docker node24",
    "# file: action.yml\nruns:\n  using: docker\n  ‸": "image args -main -steps",
    f"{CONFIG}profile: strict\n‸": "select extends -profile",
    f"{CONFIG}fail-on: ‸": "never error",
    f"{CONFIG}ignore: [cache, ‸": "gpu needs/unknown-job -cache -strict",
    f"{CONFIG}select:\n  - ‸": "strict cache",
    f"{CONFIG}severity:\n  ca‸": "cache needs/unknown-job",
    f"{CONFIG}severity:\n  cache: ‸": "note error -never",
    f"{CONFIG}per-file-ignores:\n  a.yml: [‸]": "cache",
    f"{CONFIG}catalog:\n  programs:\n    shipit:\n      effects:\n        - does: ‸": "Publish",
    f"{RULE}    ‸": "where require -for",
    f"{RULE}    severity: ‸": "note -never",
    f"{CONFIG}rules:\n  house/a:\n    for: ‸": "workflow command",
    f"{RULE}    where: ‸": "job workflow matrix matches -step -item -secrets -hashFiles",
    f"{RULE}    where: job.‸": "accelerator container -container.image",
    f"{RULE}    where: step.‸": "-uses",
    f"{RULE}    where: job.container.‸": "image options",
    f"{RULE}    where: job.permissions.‸": "contents",
    f"{RULE}    where: job.permissions.contents == '‸": "write",
    f"{RULE}    where: job.accelerator == '‸": "nvidia",
    f"{RULE}    where: contains(job.gates, '‸": "label",
    f"{RULE}    where: github.event_name != '‸": "push -workflow_call",
    f"{RULE}    where: runner.‸": "os",
    f"{RULE}    where: job.steps.*.‸": "uses",
    f"{RULE}    require: all(job.steps, contains(step.‸": "uses",
    f"{RULE}    require: all(job.steps, true) && ‸": "job -step",
    f"{RULE}    require: any(job.labels, ‸": "item -step",
    f"{RULE}    message: It has ${{{{ job.‸": "timeout-minutes",
    f"{RULE}    require: 'false'\nenforce: [‸]": "house house/a cache",
    f"{CONFIG}extends: base.yml\nignore:\n  - ‸\n{BASE}": "house/b",
    f"{CONFIG}runners:\n  ‸": "big linux.g5.4xlarge.nvidia.gpu -ubuntu-latest",
    f"{CONFIG}runners:\n  big:\n    os: linux\n    ‸": "accelerator -os",
    f"{CONFIG}runners:\n  big: {{accelerator: ‸": "nvidia tpu",
}


@pytest.mark.parametrize("example", CASES)
def test_what_is_valid_is_offered_and_nothing_else(tmp_path, example):
    whole = example if example.startswith("# file") else f"# file: {MAIN}\n{example}"
    found = set(labels(tmp_path, f"{whole}\n{AROUND}"))
    words = CASES[example].split()
    assert found & {word.removeprefix("-") for word in words} == {word for word in words if word[0] != "-"}


@pytest.mark.parametrize(
    ("example", "label", "result"),
    [
        (f"{JOB}    ti‸", "timeout-minutes", "    timeout-minutes: "),
        (f"{JOB}    st‸", "strategy", "    strategy:"),
        (f"{JOB}    en‸", "env", "    env:"),
        (f"{JOB}    en‸", "environment", "    environment: "),
        ("on:\n  pu‸", "push", "  push:"),
        ("on: {pu‸}", "push", "on: {push: }"),
        (f"{JOB}    na‸me: a", "needs", "    needs: a"),
        (f"{JOB}    if: matrix.a || git‸hub.sha", "vars", "    if: matrix.a || vars.sha"),
        (f"{JOB}    if: al‸", "always", "    if: always()"),
        (f"{JOB}    if: con‸", "contains", "    if: contains("),
        (f"{JOB}    if: con‸(a, b)", "startsWith", "    if: startsWith(a, b)"),
        (f"{JOB}    if: github.event_name == 'p‸ull' && a", "push", "    if: github.event_name == 'push' && a"),
        ("on:\n  workflow_run:\n    workflows: [N‸]", "Nightly: all", "    workflows: ['Nightly: all']"),
        ('on:\n  workflow_run:\n    workflows: ["N‸"]', "Nightly: all", '    workflows: ["Nightly: all"]'),
        (
            "on:\n  workflow_dispatch:\n    inputs:\n      a:\n        options: ['3.10']\n        default: ‸",
            "3.10",
            "        default: '3.10'",
        ),
    ],
)
def test_accepting_an_offer_writes_it_as_that_place_needs(tmp_path, example, label, result):
    chosen = next(each for each in completions(tmp_path, f"# file: {MAIN}\n{example}\n{AROUND}") if each.label == label)
    text = example.replace(CURSOR, "")
    assert (text[: chosen.start] + chosen.text + text[chosen.end :]).splitlines()[-1] == result


def test_an_input_comes_with_its_traits_and_the_required_ones_come_first(tmp_path):
    found = completions(tmp_path, in_step("uses: ./.github/actions/setup\n        with:\n          ‸"))
    assert [(each.label, each.detail, each.documentation) for each in found[:2]] == [
        ("Token", "required", ""),
        ("cuda", "default: 12.4", "The toolkit"),
    ]


def test_the_catalog_offers_an_owner_s_actions(tmp_path):
    assert any(re.fullmatch(r"docker/login-action@v[\d.]+", each) for each in labels(tmp_path, "- uses: docker/‸"))


def test_a_called_workflow_reads_the_payloads_of_its_callers(tmp_path):
    called = "# file: .github/workflows/called.yml\non: workflow_call\nenv:\n  A: ${{ github.event.‸ }}\njobs: {a: {}}"
    found = completions(tmp_path, CALL.replace("push", "release") + called)
    assert [each.label for each in found if each.detail == "on release"] == ["action", "release", "changes"]


@pytest.mark.parametrize("line", ["run: echo ${{ matrix.‸", "if: matrix.key == '‸"])
def test_a_written_credential_is_not_offered(tmp_path, line):
    body = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    found = completions(tmp_path, f"strategy: {{matrix: {{key: [ghp_{body}, b]}}}}\nsteps:\n  - {line}")
    assert found
    assert body[:8] not in repr(found)


def test_other_yaml_gets_nothing(tmp_path):
    assert labels(tmp_path, "# file: compose.yml\nservices:\n‸") == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_through_the_protocol(tmp_path, newline):
    lay(tmp_path, AROUND)
    steps = (
        '      - {name: é😀, id: größe, run: a}\n      - {name: é😀, id: first, run: a}\n      - run: "😀 ${{ steps.fi'
    )
    config = ".github/wflint.yml"

    def accept(marked, label, name=MAIN):
        found = editor.ask("completion", editor.at(marked, name))
        return applied(editor.text(name), [next(each for each in found if each["label"] == label)["textEdit"]])

    with Editor(tmp_path) as editor:
        text = f"{STEPS}{steps}\n    tim\n".replace("\n", newline)
        editor.open(text)
        assert accept("steps.f‸i", "first") == text.replace("steps.fi", "steps.first")
        assert accept("tim‸", "timeout-minutes") == text.replace("tim", "timeout-minutes: ")
        text = "# 😀\nper-file-ignores: {é😀.yml: [ca]}\n".replace("\n", newline)
        editor.open(text, config)
        assert accept("[ca‸", "cache", config) == text.replace("[ca", "[cache")


def test_the_space_after_a_key_brings_no_list_that_enter_would_pick_from(tmp_path):
    text = "on: push\npermissions: \njobs: {}\n"
    with Editor(lay(tmp_path, text)) as editor:
        editor.open(text)
        place = editor.at("permissions: ‸")
        assert editor.ask("completion", place, context={"triggerKind": 2, "triggerCharacter": " "}) == []
        assert "read-all" in [each["label"] for each in editor.ask("completion", place, context={"triggerKind": 1})]
