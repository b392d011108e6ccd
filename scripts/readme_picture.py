"""Draw wflint's real output on a small repository for the README. `--check` only compares."""

import contextlib
import html
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from workloads import write

from wflint.engine.linting import Options
from wflint.engine.reviewing import review_target
from wflint.engine.running import lint_targets, merged
from wflint.engine.targets import find_targets
from wflint.project.change import Since
from wflint.report import Report, render
from wflint.report import review as views

DOCS = Path(__file__).parent.parent / "docs"
WORKFLOW = """\
on: pull_request
permissions: {contents: read}
concurrency: {group: "train-${{ github.ref }}", cancel-in-progress: true}
jobs:
  train:
    strategy:
      matrix:
        cuda: [cu128]
    runs-on: linux-h100-8gpu
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: bash ci/smoke.sh ${{ matrix.cuda }}
"""
PARSER = """\
import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--build")
parser.add_argument("--max-steps", type=int)
parser.parse_args()
"""
FILES = {"ci": WORKFLOW, "./ci/smoke.sh": 'python train.py --build "$1" --max-steps 10\n', "./train.py": PARSER}
OPTIONS = Options(flags={"ignore": ["pinning"], "cache": False})
_COLOURS = {"31": "#ff7b72", "33": "#e3b341", "32": "#7ee787", "34": "#79c0ff", "36": "#56d4dd"}
_COLUMNS, _CELL, _LINE, _MARGIN = 104, 8.45, 19, 16


def finding() -> str:
    """After a rename in the Python program, which the script and the workflow have not followed."""
    write(Path.cwd(), FILES | {"./train.py": PARSER.replace("max-steps", "num-steps")})
    outcomes = lint_targets(find_targets(["."]), OPTIONS)
    return render(Report(merged(outcomes), outcomes, colour=True), "text")


def review() -> str:
    """After three lines of the workflow have changed."""
    write(Path.cwd(), FILES)
    # The review prints the commit's hash, so nothing of this machine may go into it.
    facts = {"NAME": "wflint", "EMAIL": "wflint@example.com", "DATE": "2026-12-01T12:00:00Z"}
    settled = {f"GIT_{role}_{key}": value for role in ("AUTHOR", "COMMITTER") for key, value in facts.items()}
    for arguments in (["commit", "--quiet", "--no-gpg-sign", "--no-verify", "-m", "Train"], ["branch", "-M", "main"]):
        subprocess.run(["git", *arguments], check=True, env=os.environ | settled)
    edited = WORKFLOW.replace("[cu128]", "[cu130]").replace("60", "180")
    write(Path.cwd(), {"ci": edited + '        env: {HF_TOKEN: "${{ secrets.HF_TOKEN }}"}\n'})
    done = review_target(find_targets(["."])[0], OPTIONS._replace(since=Since("main")))
    return views.render(views.ReviewReport(done, True, False), "text")


def rows(text: str) -> list[list[tuple[str, str]]]:
    """Each character with its style, wrapped as a terminal would."""
    found = []
    for line in text.splitlines():
        cells, style = [], ""
        for code, character in re.findall(r"\x1b\[(\d+)m|(.)", line):
            if character:
                cells.append((character, style))
            else:
                style = (
                    ""
                    if code == "0"
                    else style + (f' fill="{_COLOURS[code]}"' if code in _COLOURS else ' font-weight="bold"')
                )
        found += [cells[at : at + _COLUMNS] for at in range(0, max(1, len(cells)), _COLUMNS)]
    return found


def picture(output: Callable[[], str]) -> str:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        text = output()
    lines = [
        f'<text x="{_MARGIN}" y="{_MARGIN + _LINE * number - 5}" xml:space="preserve">'
        + "".join(
            f"<tspan{style}>{html.escape(''.join(character for character, _ in run))}</tspan>"
            for style, run in groupby(row, key=lambda cell: cell[1])
        )
        + "</text>"
        for number, row in enumerate(rows(text), 1)
    ]
    size = f'width="{_COLUMNS * _CELL + 2 * _MARGIN:.0f}" height="{len(lines) * _LINE + 2 * _MARGIN}"'
    font = 'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14" fill="#e6edf3"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>\n<rect {size} rx="8" fill="#0d1117"/>'
    return "\n".join([head, *lines, "</svg>\n"])


if __name__ == "__main__":
    for output in (finding, review):
        path = DOCS / f"{output.__name__}.svg"
        if "--check" not in sys.argv:
            path.write_text(picture(output), encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != picture(output):
            sys.exit(f"the README's picture {path.name} is stale: run `make docs`")
