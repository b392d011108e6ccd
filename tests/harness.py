"""Lay out small repositories from examples, and lint them through the real engine.

An example is a fenced block tagged `yaml bad`, `yaml good` or `yaml fixed`; words after the tag are its title.

- `wflint.engine.house.examples` says how steps and jobs are filled in, and how `# file: PATH` starts another file.
- In a bad example, each finding of the rule is marked on its line by `# finding: TEXT`, where TEXT is the first line
  of the reported span. `# note:`, `# warning:` and `# error:` also check the severity, and ` => WORDS` after TEXT
  checks the message and help.
- A line `# mode: 644` or `# mode: 755` in a file gives it that mode, and makes the folder a git repository.
- In `cases/`, a line that ends in `# repeat: COUNT` is written that often, with `%N` counting from 1.
- An example of a change shows its new side. `# was: LINE` stands for a line that only the old side has, `# new` ends
  one that only the new side has, and a line `# deleted` takes its file away.
- A `fixed` block is the `bad` one before it, after the rule's fixes.
"""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from wflint.engine.changes import lint_change
from wflint.engine.house.examples import MAIN, example_files
from wflint.engine.linting import Options, lint_target
from wflint.engine.manual import EXAMPLE, MARKER
from wflint.engine.targets import find_targets
from wflint.project.change import Since
from wflint.source.file import SourceFile

ROOT = Path(__file__).parent.parent


class Example(NamedTuple):
    kind: str
    title: str
    text: str
    fixed: str | None


def examples_in(text):
    found = []
    for kind, title, body in EXAMPLE.findall(text):
        if kind == "fixed":
            found[-1] = found[-1]._replace(fixed=body)
        else:
            found.append(Example(kind, title.strip(), body, None))
    return found


def _repeated(match):
    return "".join(match[1].replace("%N", str(number + 1)) + "\n" for number in range(int(match[2])))


def split_files(text):
    """Path to text, with markers still in."""
    return example_files(re.sub(r"(?m)^(.*)  # repeat: (\d+)\n", _repeated, text))


def lay(folder, text):
    """Write an example as a repository."""
    (folder / ".github/workflows").mkdir(parents=True, exist_ok=True)
    for name, content in split_files(text).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(MARKER.sub("", content).encode())
        if mode := re.search(r"(?m)^# mode: (\d+)$", content):
            (folder / name).chmod(int(mode[1], 8))
            git(folder, "init", "-q")
    return folder


def lay_change(folder, text):
    """Commit the old side of an example, and write the new side over it."""
    lay(folder, re.sub(r"(?m)^.*  # new$\n|# was: ", "", MARKER.sub("", text)))
    for command in (["init"], ["add", "-A"], ["commit", "-m", "before"]):
        git(folder, *command)
    new = re.sub(r"(?m)(?<=#) was: .*|  # new$", "", MARKER.sub("", text))
    lay(folder, new)
    for name, content in split_files(new).items():
        if re.search(r"(?m)^# deleted$", content):
            (folder / name).unlink()
    return folder


def lint_path(path, since=False, **flags):
    (target,) = find_targets([path])
    options = Options(flags=flags, since=Since("HEAD") if since else None)
    outcome = (lint_change if since else lint_target)(target, options)
    assert not outcome.faults
    return outcome.diagnostics


def lint_example(folder, text, **flags):
    return lint_path(lay(folder, text), **flags)


def facts_of(folder, text):
    """The analyses of an example, and its main workflow."""
    from wflint.engine.linting import open_target

    (target,) = find_targets([lay(folder, text)])
    facts, _ = open_target(target, Options())
    return facts, facts.repository.workflow_at(MAIN)


def reported_text(location):
    end = location.end_column - 1 if location.end_line == location.line else None
    return location.excerpt[location.column - 1 : end].strip()


def apply_fixes(diagnostics):
    """Apply each fix that overlaps no earlier one."""
    taken = {}
    for fix in filter(None, (diagnostic.fix for diagnostic in diagnostics)):
        if not any(
            place[1:3] <= other[3:5] and other[1:3] <= place[3:5]
            for place, _ in fix.edits
            for other, _ in taken.get(place.path, [])
        ):
            for edit in fix.edits:
                taken.setdefault(edit.location.path, []).append(edit)
    for path, edits in taken.items():
        file = SourceFile.read(Path(path))
        text, starts = file.text, file.line_starts
        for place, new in sorted(edits, key=lambda edit: edit.location[1:5])[::-1]:
            start, end = starts[place.line - 1] + place.column - 1, starts[place.end_line - 1] + place.end_column - 1
            text = text[:start] + new + text[end:]
        Path(path).write_bytes(file.encode(text))
    return bool(taken)


def wflint(*arguments, cwd=None, **options):
    """Run the real program."""
    command = [sys.executable, "-m", "wflint", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120, **options)


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"]
    done = subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=True
    )
    return done.stdout.strip()
