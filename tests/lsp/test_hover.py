import pytest

from harness import git, lay
from lsp.assisting import hovered
from lsp.client import CURSOR, Editor, covered

TOKEN = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
RULE = "# file: .github/wflint.yml\nrules:\n  house/a:\n    for: job\n    require: "
CALLS = """\
on:
  push:
    branches: [main]
  pull_request:
jobs:
  small:
    uses: ./.github/workflows/test.yml
    with: {runner: ubuntu-24.04}
  large:
    if: github.event_name == 'push'
    uses: ./.github/workflows/test.yml
    with:
      runner: linux.g5.12xlarge.nvidia.gpu
    secrets:
      key: hunter2
# file: .github/workflows/test.yml
name: Tests
on:
  workflow_call:
    inputs:
      runner: {type: string, required: true, description: Where to run}
      level: {type: number, default: 2}
    secrets:
      key: {description: For the index}
    outputs:
      report: {value: none}
jobs:
  unit:
    runs-on: ${{ inputs.runner }}
    timeout-minutes: 90
    strategy:
      matrix:
        py: ['3.12', '3.13']
        shard: [1, 2]
    env:
      KEY: ${{ secrets.key }}
    steps:
      - run: echo ${{ env.KEY }} ${{ format('x{0}', secrets.key) }} ${{ matrix.py }}
      - uses: ./.github/actions/setup
        with:
          version: py${{ matrix.py }}-${{ github.event_name }}
      - if: matrix.shard == 1 && contains(github.ref, 'main')
        run: a
# file: .github/actions/setup/action.yml
name: Set up
description: Installs *it*
inputs:
  version: {description: Which one, required: true}
  old: {default: a, deprecationMessage: Use version}
outputs:
  where:
    value: /opt/${{ inputs.version }}
runs:
  using: composite
  steps:
    - run: install ${{ inputs.old }}
      shell: bash
"""


def at(folder, marked, example=CALLS):
    assert marked.replace(CURSOR, "") in example
    return hovered(folder, example.replace(marked.replace(CURSOR, ""), marked, 1))


def test_values_are_grouped_by_only_what_decides_them(tmp_path):
    assert at(tmp_path, "version: p‸y").startswith("""\
**`py${{ matrix.py }}-${{ github.event_name }}`** is:

- `'py3.12-push'` on `push`, with `py: 3.12`
- `'py3.13-push'` on `push`, with `py: 3.13`
- `'py3.12-pull_request'` on `pull_request`, with `py: 3.12`
- `'py3.13-pull_request'` on `pull_request`, with `py: 3.13`
- `'py3.12-<github.event_name>'` for a caller elsewhere, with `py: 3.12`
""")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("${{ matrix.p‸y }}", "- `'3.12'` in 2 legs\n- `'3.13'` in 2 legs\n\nSet at line 17."),
        ("${{ inputs.r‸unner }}", "- `'ubuntu-24.04'` called by `ci.yml:small`"),
        ("${{ inputs.r‸unner }}", "Set at line 5, `ci.yml:8` and `ci.yml:13`."),
        ("${{ inputs.r‸unner }}", "Input `runner` (string, required): Where to run"),
        ("${{ inputs.r‸unner }}", "- `linux.g5.12xlarge.nvidia.gpu`: Linux, 4 x A10G"),
        ("l‸evel:", "- `2` on `push` or `pull_request`\n- `2` or something known only at run time"),
        ("shard =‸= 1", "**`matrix.shard == 1`** is:\n\n- `true` with `shard: 1`\n- `false` with `shard: 2`"),
        ("shard == ‸1", "**`matrix.shard == 1`**"),
        ("github.r‸ef", "- `'refs/heads/main'` on `push`\n- `'refs/pull/<number>/merge'` on `pull_request`"),
        ("con‸tains", "**`contains(github.ref, 'main')`** is:\n\n- `true` on `push`"),
        ("- i‸f: matrix", "- `true` on `push`, with `shard: 1`"),
        ("i‸f: github", "- `true` on `push`\n- `false` on `pull_request`"),
        ("inputs.o‸ld", "- `'a'` used at `test.yml:23`"),
        ("inputs.v‸ersion", "- `'py3.13-push'` on `push`, with `py: 3.13`"),
        ("runner: linux.g‸5", "- Accelerators: 4 x A10G (NVIDIA GPU)"),
        ("runner: ub‸untu", "- System: Linux X64\n- Accelerators: none\n- Host: GitHub"),
        ("uses: ./.github/w‸orkflows", "- `runner` (string, required): Where to run\n- `level` (number, default `2`)"),
        ("uses: ./.github/w‸orkflows", "Secrets:\n\n- `key`: For the index\n\nOutputs: `report`"),
        ("uses: ./.github/a‸ctions", "Set up (`composite`)\n\nInstalls \\*it\\*"),
        ("uses: ./.github/a‸ctions", "- `old` (deprecated, default `a`)"),
        ("v‸ersion: py", "**`version`**, input of `./.github/actions/setup` (required): Which one"),
        ("k‸ey: hunter2", "optional secret of `./.github/workflows/test.yml`: For the index"),
        ("l‸arge:", "- Runs on `push`\n- Skipped on `pull_request`: its condition is false"),
        ("l‸arge:", "- `push`: branches `main`"),
        ("l‸arge:", "Checks:\n\n- `large / unit (3.12, 1)`\n- `large / unit (3.12, 2)`"),
        ("l‸arge:", "Worst case: 6 runner hours and 24 accelerator hours (4 jobs of 1 h 30 min)."),
        ("u‸nit:", "- 12 runner hours and 24 accelerator hours (8 jobs of 1 h 30 min), on `push`\n- 6 runner hours"),
    ],
)
def test_what_is_said(tmp_path, marked, expected):
    assert expected in at(tmp_path, marked)


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("- uses: actions/check‸out@v4.1.1", "Release `v4.1.1`, from wflint's catalog."),
        ("- uses: actions/upload-artifact@v‸4", "- `path` (required)"),
        ("- uses: actions/check‸out@next", "This version is not in wflint's catalog. The newest there"),
        (f"{RULE}job.accel‸erator", "The vendor of its runner's GPUs"),
        (f"{RULE}ma‸tches(job.id, 'a')", "**`matches(text, 'pattern')`**"),
        (f"{RULE}false\n    pr‸oof: true", "cannot be worked out"),
        (f"{RULE}false\nignore: [hou‸se/a]", "forbids every job"),
        (
            "strategy: {matrix: {row: [[a, {n: 1}], [a, {n: 2}]]}}\nname: ${{ matrix.row[1].n >‸ 1 }}\n",
            "- `false` with `row[1].n: 1`",
        ),
        (
            "env: {R: me/tools}\nsteps:\n  - {uses: actions/checkout@v4, with: {repository: '${{ env.R }}', path: t}}\n"
            "  - uses: ./t/s‸etup\n# file: setup/action.yml\ninputs: {a: {}}\nruns: {using: node24}\n"
            '# file: .git/config\n[remote "origin"]\nurl = ../me/tools',
            "Inputs: `a`",
        ),
        (
            "jobs:\n  a: {steps: [&s {run: '${{ github.jo‸b }}'}]}\n  b: {steps: [*s]}",
            "- `'a'` in job `a`\n- `'b'` in job `b`",
        ),
        (
            "strategy: {matrix: {a: [1, 2, 3], include: [{a: 1, g: x}]}}\nname: ${{ matrix.‸g }}\n",
            "- `'x'` with `a: 1`\n- `null` with `a: 2` or `3`",
        ),
        ("- uses: nobody/kn‸ows@v1", "its interface at `v1` is not known"),
        ("runs-on: ubuntu-2‸0.04\nsteps: [run: a]", "Retired: 2025-04-15; use `ubuntu-24.04`"),
        (
            "runs-on: ${{ matrix.os }}-x\nstrategy: {matrix: {os: [linux-a‸100, b]}}\nsteps: [run: a]",
            "**`linux-a100-x`**",
        ),
        (
            "runs-on: b‸ox\n# file: .github/wflint.yml\nrunners: {box: {model: H100, count: 8, cost-per-hour: 3}}",
            "- Accelerators: 8 x H100 (GPU)\n- Cost per hour: 3.00",
        ),
        ("- if: false\n  run: echo ${{ github.s‸ha }}", "is never evaluated"),
        ("- run: echo ${{ vars.re‸gion || 'eu' }}", "**`vars.region`** is known only at run time."),
        ("- {run: \"echo ${{ env.ARCH |‸| 'a' }}\", env: {ARCH: arm}}", "From `env.ARCH` (line"),
        (
            "- {id: a, uses: actions/cache@v5}\n- run: echo ${{ steps.a.outputs.cache-h‸it }}",
            "the output `cache-hit` of `actions/cache`",
        ),
        ("- run: echo ${{ vars.region |‸| 'eu' }}", "From the configuration variable `REGION`."),
        ("- run: echo ${{ fromJSON('{\"a\":[1,null]}'‸) }}", "is `{a: [1, null]}`."),
        (
            '- {id: v, run: echo "n=$(date)" >> "$GITHUB_OUTPUT"}\n- run: echo ${{ steps.v.outputs.‸n }}',
            "- what `date` prints",
        ),
        ("- run: echo ${{ github.event_‸name }}\n- name: [open\n  run: 'a\n  nam", "is `'push'`."),
        (
            "jobs:\n  a‸b:\n    if: vars.ON\n    runs-on: x\n    strategy: {matrix: '${{ fromJSON(vars.M) }}'}",
            "6 runner hours for each leg of a matrix computed at run time",
        ),
        ("jobs:\n  a: {if: vars.ON}\n  b: {needs: [‸a]}", "**Job `a`**\n\n- May run on `push`, if `vars.ON`"),
        ("jobs:\n  ‸a: {needs: b}\n  b: {needs: a}", "in a circle"),
        (
            "# file: .github/wflint.yml\nfail-o‸n: error",
            "exit code 1.\n\nOne of `note`, `warning`, `error` or `never`.",
        ),
        ("# file: .github/wflint.yml\nignore: [needs/unkn‸own-job]", "### needs/unknown-job"),
        ("# file: .github/wflint.yml\nseverity:\n  ne‸eds: note\nbroken: [", "`needs/unknown-job`"),
    ],
)
def test_what_is_said_of_small_examples(tmp_path, example, expected):
    assert expected in hovered(tmp_path, example)


def test_another_repository_at_hand_is_read(tmp_path):
    lay(tmp_path / "tools", "# file: action.yml\ninputs: {depth: {description: How deep}}\nruns: {using: node24}")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add"], ["tag", "v1"]):
        git(tmp_path / "tools", *arguments)
    example = "- uses: acme/to‸ols@v1\n# file: .github/wflint.yml\nrepositories: {acme/tools: ../tools}"
    assert "- `depth`: How deep" in hovered(tmp_path / "main", example)


@pytest.mark.parametrize("marked", ["env.K‸EY", "secrets.k‸ey }}", "for‸mat(", "K‸EY: $"])
def test_a_secret_is_not_shown_even_where_a_caller_writes_it_out(tmp_path, marked):
    text = at(tmp_path, marked)
    assert "secret" in text
    assert "hunter2" not in text


@pytest.mark.parametrize(
    "example",
    [
        f"env: {{A: ghp_{TOKEN}}}\nsteps:\n  - run: echo ${{{{ env.‸A }}}}",
        f"env: {{A: {'x ' * 73}ghp_{TOKEN}}}\nsteps:\n  - run: echo ${{{{ env.‸A }}}}",
        f"jobs:\n  ‸a:\n    if: vars.A == 'ghp_{TOKEN}'\n    name: ghp_{TOKEN}",
        f"env: {{A: 'https://me:{TOKEN}@host'}}\nsteps:\n  - run: echo ${{{{ env.‸A }}}}\n  - name: [",
        f"strategy: {{matrix: {{a: [{TOKEN}]}}}}\ncontainer:\n  credentials:\n    password: ${{{{ matrix.‸a }}}}\n",
        f"- uses: .‸/\n# file: action.yml\ninputs: {{a: {{default: ghp_{TOKEN}}}}}\nruns: {{using: node24}}",
    ],
)
def test_a_written_credential_is_not_shown(tmp_path, example):
    assert TOKEN[:5] not in hovered(tmp_path, example)


def test_text_from_a_file_stays_text(tmp_path):
    action = '# file: action.yml\ndescription: "# [a](http://b) <img src=c>\\n\\n- d"\nruns: {using: node24}'
    assert "\n\n\\# `[a](http://b)` \\<img src=c\\> - d\n\n" in hovered(tmp_path, f"- uses: .‸/\n{action}")
    example = 'env: {A: "`[a](b)``\\n<i>\\e"}\nsteps:\n  - run: echo ${{ env.‸A }}'
    assert "is ``` '`[a](b)``\\n<i>\ufffd' ```." in hovered(tmp_path, example)


def test_many_values_are_bounded(tmp_path):
    example = f"strategy: {{matrix: {{a: {list(range(200))}}}}}\nsteps:\n  - run: echo ${{{{ matrix.‸a }}}}"
    text = hovered(tmp_path, example)
    assert "- and 188 more" in text
    assert len(text.splitlines()) < 20


@pytest.mark.parametrize("marked", ["ec‸ho", "ste‸ps:", "timeout-minutes: 9‸0", "shard: [‸1", "jobs:‸\n"])
def test_plain_text_has_none(tmp_path, marked):
    assert at(tmp_path, marked) is None


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_through_the_protocol(tmp_path, newline):
    text = """\
on: push # 😀
jobs:
  build:
    name: Größe 😀
    runs-on: [é😀, linux-a100]
    strategy: {matrix: {who: [é😀]}}
    steps:
      - {name: 😀, uses: actions/cache@v4, with: {key: 😀, path: a}}
      - run: |
          echo 😀
          echo é😀 ${{ matrix.who }}
""".replace("\n", newline)
    lay(tmp_path, "- run: a")
    with Editor(tmp_path) as editor:
        editor.open(text)
        for marked, about, expected in [
            ("matrix.wh‸o", "matrix.who", "is `'é😀'`."),
            ("linux-a10‸0", "linux-a100", "A100"),
            ("cache@v‸4", "actions/cache@v4", "`restore-keys`"),
            ("pat‸h", "path", "(required)"),
            ("b‸uild", "build", "Check: `Größe 😀 (é😀)`"),
        ]:
            found = editor.ask("hover", editor.at(marked))
            assert covered(text, found["range"]) == about
            assert expected in found["contents"]["value"]
        editor.open("# 😀\nper-file-ignores: {😀: [gpu]}\n".replace("\n", newline), ".github/wflint.yml")
        assert "`gpu/" in editor.ask("hover", editor.at("gp‸u", ".github/wflint.yml"))["contents"]["value"]
