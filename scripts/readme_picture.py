"""Draw wflint's real output on a small workflow as `docs/finding.svg`. `--check` only compares."""

import contextlib
import html
import re
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from workloads import write

from wflint.engine.linting import Options
from wflint.engine.running import lint_targets, merged
from wflint.engine.targets import find_targets
from wflint.report import Report, render

PICTURE = Path(__file__).parent.parent / "docs/finding.svg"
WORKFLOW = """\
on: push
permissions: {contents: read}
jobs:
  train:
    strategy:
      matrix:
        cuda: [cu128, cu130]
    runs-on: linux-h100-8gpu
    steps:
      - uses: actions/checkout@v7
      - uses: actions/cache@v5
        with:
          path: .venv
          key: venv-${{ hashFiles('uv.lock') }}
      - run: uv sync --extra ${{ matrix.cuda }}
"""
_COLOURS = {"31": "#ff7b72", "33": "#e3b341", "34": "#79c0ff", "36": "#56d4dd"}
_COLUMNS, _CELL, _LINE, _MARGIN = 101, 8.45, 19, 16


def output() -> str:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        (write(Path(folder), {"ci": WORKFLOW}) / "uv.lock").touch()
        outcomes = lint_targets(find_targets(["."]), Options(flags={"ignore": ["pinning"]}))
        return render(Report(merged(outcomes), outcomes, colour=True), "text")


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


def picture() -> str:
    lines = [
        f'<text x="{_MARGIN}" y="{_MARGIN + _LINE * number - 5}" xml:space="preserve">'
        + "".join(
            f"<tspan{style}>{html.escape(''.join(character for character, _ in run))}</tspan>"
            for style, run in groupby(row, key=lambda cell: cell[1])
        )
        + "</text>"
        for number, row in enumerate(rows(output()), 1)
    ]
    size = f'width="{_COLUMNS * _CELL + 2 * _MARGIN:.0f}" height="{len(lines) * _LINE + 2 * _MARGIN}"'
    font = 'font-family="ui-monospace, Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14" fill="#e6edf3"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>\n<rect {size} rx="8" fill="#0d1117"/>'
    return "\n".join([head, *lines, "</svg>\n"])


if __name__ == "__main__":
    if "--check" not in sys.argv:
        PICTURE.write_text(picture(), encoding="utf-8", newline="\n")
    elif PICTURE.read_text(encoding="utf-8") != picture():
        sys.exit("the README's picture is stale: run `make docs`")
