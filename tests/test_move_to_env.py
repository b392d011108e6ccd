"""The fix that moves an expression into `env`, proved by running the script under bash before and after."""

import os
import re
import subprocess
import textwrap

import pytest

from harness import MAIN, apply_fixes, facts_of, lay, lint_path

TITLE = "${{ github.event.issue.title }}"
PLAIN = "release-1.2"
AWKWARD = [
    "two  words",
    "it's",
    'say "hi"',
    "$(touch ran)",
    "`touch ran`",
    "; touch ran",
    "*",
    "a\\b",
    "$HOME",
    "é\nEND",
    "",
]

SCRIPTS = [
    'printf "[%s]" "@"',
    'printf "[%s]" "before @after"',
    "printf '[%s]' '@'",
    "printf '[%s]' 'before @ after $HOME'",
    "printf '[%s]' '@ after' 'before @'",
    "printf '[%s]' '@@'",
    "printf '[%s]' --title=@",
    'x=@\nprintf "[%s]" "$x"',
    'export x=a-@\nprintf "[%s]" "$x"',
    'x="$(printf "%s." "@")"\nprintf "[%s]" "$x"',
    "cat <<END\nsaid @.\nEND",
    'cat <<< "@"',
    'ISSUE_TITLE=own\nprintf "[%s]" "$ISSUE_TITLE" "@"',
    'case "@" in *) printf "[%s]" "@" ;; esac',
]


def workflow(script, style="|", keys=""):
    script = script.replace("@", TITLE)
    body = {"|": "|\n" + textwrap.indent(script, "      "), "'": "'" + script.replace("'", "''") + "'", "": script}
    return f"on: issues\nsteps:\n  - name: Show\n{keys}    run: {body[style]}\n"


def fix(folder, text):
    lay(folder, text)
    return apply_fixes(lint_path(folder, select=["injection/untrusted-in-script"]))


def only_step(folder):
    return facts_of(folder, "")[1].steps[0]


def run(folder, title):
    """As the runner does: fill in the expressions, then start bash."""
    step = only_step(folder)
    env = {name: text.text.replace(TITLE, title) for name, text in step.env.items()}
    command = ["bash", "-e", "-c", step.run.text.replace(TITLE, title)]
    return subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("script", "style"), [(s, style) for s in SCRIPTS for style in ("|", "'", "") if style == "|" or "\n" not in s]
)
def test_the_script_does_the_same_and_takes_any_value_as_data(tmp_path, script, style):
    before = run(lay(tmp_path, workflow(script, style)), PLAIN)
    assert PLAIN in before
    assert fix(tmp_path, workflow(script, style))
    assert "${{" not in only_step(tmp_path).run.text
    for title in (PLAIN, *AWKWARD):
        assert run(tmp_path, title) == before.replace(PLAIN, title)
    assert not (tmp_path / "ran").exists()


def test_the_script_before_the_fix_runs_the_value(tmp_path):
    run(lay(tmp_path, workflow(SCRIPTS[0])), "$(touch ran)")
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "script",
    [
        "tool @",
        "@ --help",
        "for word in @; do :; done",
        "list=(@)",
        "echo $((@ + 1))",
        'echo "${NAME:-@}"',
        "echo $'@'",
        "[[ a == @ ]]",
        "# @",
        'echo "\\@"',
        'eval "echo @"',
        "docker run image bash -c 'echo @'",
        "python - <<END\nprint('@')\nEND",
        "python <<'END'\nprint('@')\nEND",
        'echo "@"; tool @',
    ],
)
def test_no_fix_where_the_quoting_is_not_sure(tmp_path, script):
    lay(tmp_path, workflow(script))
    found = lint_path(tmp_path, select=["injection/untrusted-in-script"])
    assert [each.fix for each in found] == [None]


@pytest.mark.parametrize(
    ("shell", "script", "expected"),
    [
        ("pwsh", 'Write-Host "Title: @!"', 'Write-Host "Title: ${env:ISSUE_TITLE}!"'),
        ("pwsh", "$title = '@'", '$title = "${env:ISSUE_TITLE}"'),
        ("pwsh", "$title = 'Title: @'", None),
        ("pwsh", "tool @", None),
        ("cmd", 'echo "@"', None),
        ("python", 'import os\nprint("@")', 'import os\nprint(os.environ["ISSUE_TITLE"])'),
        ("python", 'print("@")', None),
        ("python", 'import os\nprint(f"@")', None),
    ],
)
def test_other_shells(tmp_path, shell, script, expected):
    assert fix(tmp_path, workflow(script, keys=f"    shell: {shell}\n")) == (expected is not None)
    assert only_step(tmp_path).run.text.strip() == (expected or script.replace("@", TITLE))


def test_a_variable_that_holds_the_value_is_used(tmp_path):
    assert fix(tmp_path, workflow('echo "@"', keys=f"    env:\n      T: {TITLE}\n"))
    assert re.findall(r"\$\{+[^}]*\}+", (tmp_path / MAIN).read_text()) == [TITLE, "${T}"]


def test_a_secret_moved_to_its_users_reaches_only_them(tmp_path):
    secret = "${{ secrets.PUSH_TOKEN }}"
    steps = "steps:\n  - run: pip install .\n  - run: echo $PUSH_TOKEN\n  - run: make\n"
    lay(tmp_path, f"env:\n  PUSH_TOKEN: {secret}\n{steps}")
    assert apply_fixes(lint_path(tmp_path, select=["secrets/broad-scope"]))
    job = facts_of(tmp_path, "")[1].jobs["test"]
    assert not job.env
    assert [[text.text for text in step.env.values()] for step in job.steps] == [[], [secret], []]


def test_no_fix_for_an_input_whose_default_is_meant_to_be_expanded(tmp_path):
    trigger = "on: {workflow_dispatch: {inputs: {folder: {type: string, default: $HOME/out}}}}\n"
    lay(tmp_path, trigger + 'steps:\n  - run: ls "${{ inputs.folder }}"\n')
    assert [each.fix for each in lint_path(tmp_path, select=["injection/input-in-script"])] == [None]
