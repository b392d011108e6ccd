"""In the strict profile every `secrets: inherit` is a warning, and the fix also declares the secrets."""

import pytest

from harness import apply_fixes, lint_example, lint_path

STRICT = {"profile": "strict", "select": ["reusable"]}
JOBS = 'jobs:\n  a: {runs-on: ubuntu-latest, steps: [{run: make, env: {T: "${{ secrets.HF_TOKEN }}"}}]}\n'


def test_a_callee_that_is_not_at_hand_is_reported(tmp_path):
    (found,) = lint_example(tmp_path, "uses: acme/ci/.github/workflows/a.yml@v1\nsecrets: inherit\n", **STRICT)
    assert (found.rule, found.severity, found.fix) == ("reusable/broad-inherit", "warning", None)


@pytest.mark.parametrize(
    "on",
    [
        "on: workflow_call",
        "on: [workflow_call]",
        "on:\n  workflow_call:\n  push:",
        "on: {workflow_call: {secrets: {OTHER: {required: false}}}}",
    ],
)
def test_the_fix_passes_the_secret_and_declares_it(tmp_path, on):
    text = f"uses: ./.github/workflows/a.yml\nsecrets: inherit\n# file: .github/workflows/a.yml\n{on}\n{JOBS}"
    assert apply_fixes(lint_example(tmp_path, text, **STRICT))
    assert "HF_TOKEN: ${{ secrets.HF_TOKEN }}" in (tmp_path / ".github/workflows/ci.yml").read_text()
    assert not lint_path(tmp_path, profile="strict", select=["reusable", "syntax"])
