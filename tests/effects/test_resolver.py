"""Which commands a step resolves to, and the frames that they run in."""

import subprocess
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import facts_of
from wflint.effects import following
from wflint.effects.kinds.code import Opaque, RunScript, UseProgram
from wflint.effects.resolver import MAX_DEPTH

CHECKOUT = "- uses: actions/checkout@v5\n"


def last_step(folder, text):
    facts, workflow = facts_of(folder, text)
    return facts.runs(workflow.steps[-1])[0]


def running(folder, script, files="", before=CHECKOUT):
    body = textwrap.indent(textwrap.dedent(script).strip("\n"), "    ")
    return last_step(folder, f"{before}- run: |\n{body}\n{files}")


def uses_of(run, name="pytest"):
    return [use for use in UseProgram.each(run) if use.invocation.name == name]


def arguments(use):
    return [use.flow.word(word).display for word in use.invocation.words[1:]]


SCRIPT = "# file: ci/test.sh\n#!/bin/bash\n{}\n"
MAKEFILE = "# file: Makefile\n{}\n"
PACKAGE = '# file: package.json\n{{\n\t"scripts": {{{}}}\n}}\n'


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("sudo -u ci env A=1 timeout -k 5 10m xvfb-run -s '-screen 0' pytest unit", ""),
        ("uv run --with numpy --python 3.12 python3.12 -u -m pytest unit", ""),
        ("conda run -n ci coverage run --source app -m pytest unit", ""),
        (".venv/bin/pytest unit", ""),
        ("$RUNNER pytest unit", ""),
        ("python -mpytest unit", ""),
        ('"$PYTHON" -m pytest unit', ""),
        ("bash -euo pipefail -c 'pytest unit'", ""),
        ('''sh -c "bash -c 'pytest \\"unit\\"'"''', ""),
        ("bash <<'END'\npytest unit\nEND", ""),
        ("echo 'pytest unit' | sh", ""),
        ("eval pytest unit", ""),
        ("cmd='pytest unit'\neval \"$cmd\"", ""),
        ("cmd=pytest\n$cmd unit", ""),
        ('check() { pytest "$1"; }\ncheck unit', ""),
        ("./ci/test.sh unit", SCRIPT.format('pytest "$1"')),
        ("SUITE=unit bash -x ci/test.sh", SCRIPT.format('pytest "$SUITE"')),
        ("ci/test.sh pytest unit", SCRIPT.format('exec "$@"')),
        (". ci/test.sh\ncheck", SCRIPT.format("check() { pytest unit; }")),
        (
            "cd ci && ./test.sh",
            SCRIPT.format('D=$(cd "$(dirname "$0")" && pwd)\n. "$D/b.sh"') + "# file: ci/b.sh\npytest unit",
        ),
        ("make", MAKEFILE.format("RUN := pytest\nall: check\ncheck:\n\t@$(RUN) \\\n\t  unit")),
        ("make -j 4 check S=unit", MAKEFILE.format("S = other\ncheck:\n\tpytest ${S}")),
        ("S=unit make check", MAKEFILE.format("S ?= other\ninclude a.mk") + "# file: a.mk\ncheck: ; pytest $S\n"),
        ("make check", MAKEFILE.format("check:\n\t$(MAKE) -C sub unit") + "# file: sub/Makefile\nunit:\n\tpytest $@\n"),
        ("npm test -- unit", PACKAGE.format('"test": "pytest"')),
        ("yarn all", PACKAGE.format('"all": "pnpm run py", "py": "pytest \\"unit\\""')),
        ("docker run --rm -e S=unit img:1 sh -c 'pytest $S'", ""),
        ("podman run -i $FLAGS $IMAGE bash <<END\npytest unit\nEND", ""),
        ("docker run -d --name c -v .:/w -w /w img:1\ndocker exec c ci/test.sh", SCRIPT.format("pytest unit")),
    ],
)
def test_a_command_is_found_wherever_it_is_written(tmp_path, script, files):
    (use,) = uses_of(running(tmp_path, script, files))
    assert arguments(use) == ["unit"]
    assert use.is_certain
    assert use.frame.text.span_of(use.invocation.words[0]).text.endswith("pytest")


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("echo pytest unit", ""),
        ("python train.py -m pytest", ""),
        ("./ci/pytest unit", ""),
        ("bash ci/test.sh", SCRIPT.format("unused() { pytest unit; }")),
        ("cd $ELSEWHERE; ./ci/test.sh", SCRIPT.format("pytest unit")),
        ("docker run img:1 ci/test.sh", SCRIPT.format("pytest unit")),
        ("./tool", "# file: tool\n#!/usr/bin/env python\npytest\n"),
        ("make docs", MAKEFILE.format("check:\n\tpytest unit\ndocs:\n\ttrue")),
        ("make -n check", MAKEFILE.format("check:\n\tpytest unit")),
        ("make check", MAKEFILE.format("RUN = $(shell echo pytest)\ncheck:\n\t$(RUN) unit")),
        ("npm test -w web", PACKAGE.format('"test": "pytest"')),
    ],
)
def test_what_does_not_run_is_not_found(tmp_path, script, files):
    assert not [use for use in uses_of(running(tmp_path, script, files)) if use.entry]


@pytest.mark.parametrize("inputs", ["repository: other/project", "ref: gh-pages", "path: inner"])
def test_a_script_is_read_only_from_a_checkout_of_these_files(tmp_path, inputs):
    assert not uses_of(running(tmp_path, "ci/test.sh", SCRIPT.format("pytest"), f"{CHECKOUT}  with: {{{inputs}}}\n"))


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ('if [ -n "$A" ]; then ci/test.sh; fi', SCRIPT.format("pytest")),
        ("ci/test.sh $(cat mode)", SCRIPT.format("case $1 in a) pytest;; esac")),
        ('maybe() { if [ -f a ]; then "$@"; fi; }\nmaybe pytest', ""),
        ("make check", MAKEFILE.format("check:\nifdef A\n\tpytest\nendif")),
        ("${{ vars.A && 'pytest' || 'true' }}", ""),
    ],
)
def test_a_branch_that_cannot_be_decided_may_run(tmp_path, script, files):
    (use,) = uses_of(running(tmp_path, script, files))
    assert not use.is_certain


@pytest.mark.parametrize(
    ("script", "files", "folder"),
    [
        ("pushd a; pushd b; popd; pytest", "", "a"),
        ("(cd a; true); pytest", "", ""),
        ("mkdir a && cd a && pytest", "", "a"),
        ("[ -d a ] && cd a\npytest", "", None),
        ("check() { pytest; }\ncd a\ncheck", "", "a"),
        ("cd a; env -C b bash -c 'cd c; pytest'", "", "a/b/c"),
        ("cd ci; ./test.sh", SCRIPT.format('cd "$(dirname "${BASH_SOURCE[0]}")/../a"; pytest'), "a"),
        ("cd ci; npm test", PACKAGE.format('"test": "pytest"') + SCRIPT.format(""), ""),
        ('docker run -v "$PWD/a:/w" -w /w/b img:1 pytest', "", "a/b"),
        ("docker run --mount type=bind,src=$GITHUB_WORKSPACE,dst=/w img:1 sh -c 'cd /w/a; pytest'", "", "a"),
        ("docker run -w /w img:1 pytest", "", None),
    ],
)
def test_the_directory_is_carried_along(tmp_path, script, files, folder):
    (use,) = uses_of(running(tmp_path, script, files))
    assert use.directory.in_workspace == folder


def test_the_workflows_default_directory_holds(tmp_path):
    text = "defaults: {run: {working-directory: web}}\njobs:\n  a: {runs-on: x, steps: [{run: npm --prefix app ci}]}"
    (use,) = uses_of(last_step(tmp_path, text), "npm")
    assert (use.title, use.directory.in_workspace) == ("npm ci", "web/app")


def test_only_what_is_passed_crosses_into_a_container(tmp_path):
    text = "env: {A: a, B: b}\nsteps:\n  - run: docker run -e A --env=C=$B img:1 pytest"
    (use,) = uses_of(last_step(tmp_path, text))
    assert [(value := use.variable(name)) and value.text for name in "ABC"] == ["a", None, "b"]
    assert use.frame.container.image == "img:1"


def test_only_exported_variables_reach_a_script(tmp_path):
    (use,) = uses_of(running(tmp_path, "A=a\nexport B=b\nci/test.sh", SCRIPT.format("pytest")))
    assert [(value := use.variable(name)) and value.text for name in "AB"] == [None, "b"]


@pytest.mark.parametrize(
    ("script", "files", "options"),
    [
        ("bash -eo pipefail -c pytest", "", (True, True)),
        ("set -o pipefail; bash -c pytest", "", (False, False)),
        ("set -o pipefail; . ci/test.sh", SCRIPT.format("pytest"), (True, True)),
        ("ci/test.sh", "# file: ci/test.sh\n#!/bin/sh -e\npytest\n", (True, False)),
        ("make a", MAKEFILE.format("SHELL := bash\n.SHELLFLAGS = -o pipefail -c\na:\n\tpytest"), (False, True)),
    ],
)
def test_each_frame_has_its_shell_options(tmp_path, script, files, options):
    shell = RunScript.each(running(tmp_path, script, files))[-1].shell
    assert (shell.errexit, shell.pipefail) == options


def test_a_matrix_command_is_placed_in_its_cell(tmp_path):
    text = "strategy: {matrix: {cmd: [pytest unit]}}\nsteps:\n  - run: ${{ matrix.cmd }} -x"
    (use,) = uses_of(last_step(tmp_path, text))
    assert arguments(use) == ["unit", "-x"]
    assert "[pytest unit]" in use.span.file.line_span(use.span.line).text
    assert use.span.text == "pytest unit"


def test_what_a_script_writes_to_the_runners_files_counts_as_the_steps(tmp_path):
    script = SCRIPT.format('echo "A=$1" >> "$GITHUB_ENV"\necho "b=2" >> "$GITHUB_OUTPUT"')
    run = last_step(
        tmp_path, CHECKOUT + "- {id: s, run: ci/test.sh 1}\n- run: ${{ env.A }}${{ steps.s.outputs.b }}\n" + script
    )
    assert run.value(run.step.run).text == "12"


def test_a_script_with_crlf_line_ends_keeps_its_places(tmp_path):
    files = "# file: ci/test.sh\n#!/bin/sh\r\ntrue\r\npytest \\\r\n  unit\r\n"
    (use,) = uses_of(running(tmp_path, "ci/test.sh", files))
    assert (use.span.line, use.frame.text.span_of(use.invocation.words[1]).text) == (3, "unit")


def test_a_followed_script_is_opaque_only_in_its_unknown_commands(tmp_path):
    assert not Opaque.each(running(tmp_path, "ci/test.sh", SCRIPT.format("echo hello")))
    assert [each.title for each in Opaque.each(running(tmp_path, "ci/test.sh", SCRIPT.format("tool")))] == ["tool"]


@pytest.mark.parametrize(
    "content", [b"#!/bin/sh\ntrue\0", b"#!/bin/sh\n" + b"true\n" * 200_000, b"#!/bin/sh\nif (", None]
)
def test_a_file_that_cannot_be_read_may_do_anything(tmp_path, content):
    (tmp_path / "repository/ci").mkdir(parents=True)
    (tmp_path / "outside.sh").write_text("#!/bin/sh\ntrue\n")
    script = tmp_path / "repository/ci/test.sh"
    script.write_bytes(content) if content else script.symlink_to(tmp_path / "outside.sh")
    assert [each.title for each in Opaque.each(running(tmp_path / "repository", "ci/test.sh"))] == ["test.sh"]


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("ci/test.sh", SCRIPT.format("ci/test.sh; ci/test.sh")),
        ("make a", MAKEFILE.format("A = $(A)$(A)\ninclude Makefile\na: a\n\t$(A)\n\t$(MAKE) a; $(MAKE) a")),
        ("npm test", PACKAGE.format('"test": "npm test && npm test"')),
        ("a='eval $a'; eval $a", ""),
    ],
)
def test_a_cycle_ends(tmp_path, script, files):
    assert len(running(tmp_path, script, files).resolved.frames) <= MAX_DEPTH + 1


def test_a_script_that_200_steps_call_is_parsed_once(tmp_path, monkeypatch):
    parsed, parse = [], following.read_code
    monkeypatch.setattr(following, "read_code", lambda text, *rest: parsed.append(text) or parse(text, *rest))
    facts, workflow = facts_of(tmp_path, CHECKOUT + "- run: ci/test.sh\n" * 200 + SCRIPT.format("pytest"))
    assert sum(len(uses_of(run)) for step in workflow.steps for run in facts.runs(step)) == 200
    assert len(parsed) == 1


MAKE_LINES = [
    *("A = one", "A += two", "B := $(A) $(B)", "A ?= three", "C = $(B)", "B = \\\n four", "export C := five"),
    *("# a: comment", "", "b: c\n\techo b $(A)", "c: ; @echo $@ ${C}", "a: b c", "d:\n\techo d", ".PHONY: a b c"),
]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(MAKE_LINES), unique=True))
def test_recipes_are_those_that_make_runs(tmp_path_factory, lines):
    folder = tmp_path_factory.mktemp("make")
    text = "\n".join(["A ?= a\nB ?= b\nC ?= c", *lines, "a:\n\techo a $(B)\nb:\nc:"])
    found = [" ".join(arguments(use)) for use in uses_of(running(folder, "make a", MAKEFILE.format(text)), "echo")]
    done = subprocess.run(
        ["make", "-s", "a"], cwd=folder, capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"}
    )
    assert done.returncode == 0
    assert found == done.stdout.splitlines()


@pytest.mark.parametrize(
    ("script", "is_certain", "is_elsewhere"),
    [
        ("taskset -c 0 numactl -N 0 flock -w 5 lock mpirun -np 2 command pytest unit", True, False),
        ("nix develop .#ci -c gdb -batch --args pytest unit", True, False),
        ("su ci -c 'script -qec \"pytest unit\" /dev/null'", True, False),
        ("find . -name a -exec pytest unit {} +", False, False),
        ("ls | xargs -I% sh -c 'pytest unit %'", True, False),
        ("bash -s -- a <<'END'\npytest unit\nEND", True, False),
        ("cat > go.sh <<'END'\npytest \"$1\"\nEND\nbash go.sh unit", True, False),
        ('again() { n=$1; shift; until "$@"; do sleep 1; done; }\nagain 3 pytest unit', True, False),
        ("ssh -p 22 host 'cd app && pytest unit'", True, True),
        ("ssh host <<'END'\npytest unit\nEND", True, True),
        ("docker compose run --rm -e A=1 app pytest unit", True, True),
        ("kubectl exec pod -- bash -c 'pytest unit'", True, True),
        ("sandbox --fast bash -c 'pytest unit'", False, True),
    ],
)
def test_other_carriers(script, is_certain, is_elsewhere, tmp_path):
    (use,) = uses_of(running(tmp_path, script))
    assert (arguments(use)[0], use.is_certain, bool(use.frame.container)) == ("unit", is_certain, is_elsewhere)


@pytest.mark.parametrize("script", ["command -v pytest", "taskset -p 1 pytest", "echo bash -c pytest"])
def test_what_only_names_a_program_does_not_run_it(script, tmp_path):
    assert not uses_of(running(tmp_path, script))


BRANCHES = [
    "case $1 in a|gpu*) pytest one ;; *) pytest two ;; esac",
    "case ${2:-all} in all) pytest one ;; all) pytest two ;; esac",
    'if [ "$1" = cpu ]; then pytest two; exit 0; elif [[ $1 == g* && -z $2 ]]; then pytest one; else pytest two; fi',
    'mode=$1; shift\nif ! [ -n "$1" ] && test "$mode" != cpu; then pytest one; fi',
    '[ "$1" = cpu ] && pytest two\n[ "$1" = cpu ] || pytest one',
    'if [[ $1 == "g*" ]]; then pytest two; else pytest one; fi',
    'main() { case $1 in gpu) pytest one ;; cpu) pytest two ;; esac; }\nmain "$@"',
]


@pytest.mark.parametrize("script", BRANCHES)
def test_known_arguments_decide_the_branches_that_bash_takes(script, tmp_path):
    real = subprocess.run(["bash", "-c", f'pytest() {{ echo "$1"; }}\n{script}', "-", "gpu"], capture_output=True)
    uses = uses_of(running(tmp_path, "ci/test.sh gpu", SCRIPT.format(script)))
    assert [(arguments(use), use.is_certain) for use in uses] == [(real.stdout.decode().split(), True)]


def test_an_unknown_argument_leaves_all_branches_open(tmp_path):
    uses = uses_of(running(tmp_path, 'ci/test.sh "$(cat mode)"', SCRIPT.format(BRANCHES[0])))
    assert [use.is_certain for use in uses] == [False, False]


@pytest.mark.parametrize(
    ("action", "inputs", "folder"),
    [
        ("coactions/setup-xvfb@v1", "run: pytest, working-directory: app", "app"),
        ("reactivecircus/android-emulator-runner@v2", 'script: "cd app\\npytest"', ""),
        ("addnab/docker-run-action@v3", "run: pytest, options: '-v ${{ github.workspace }}:/w -w /w/app'", "app"),
        ("addnab/docker-run-action@v3", "run: pytest", None),
        ("vmactions/openbsd-vm@v1", "run: cd app && pytest", "app"),
    ],
)
def test_where_an_action_runs_its_input(action, inputs, folder, tmp_path):
    (use,) = uses_of(last_step(tmp_path, f"{CHECKOUT}- uses: {action}\n  with: {{{inputs}}}\n"))
    assert use.directory.in_workspace == folder


def test_the_dash_before_a_heredoc_belongs_to_its_command(tmp_path):
    (use,) = uses_of(running(tmp_path, "python - <<END\nimport torch\nEND"), "python")
    assert (use.span.text, use.invocation.command.fed_text.literal) == ("python -", "import torch\n")


def test_install_after_a_computed_program_is_its_subcommand(tmp_path):
    run = running(tmp_path, "PIP=pip; $PIP install numpy")
    assert list(map(arguments, uses_of(run, "pip"))) == [["install", "numpy"]]
