"""Run the examples on a rule's manual page, each as a small repository of its own.

- A list is taken as steps, and a mapping without `jobs` or `runs` as a job, beside whose keys `on` may stand.
  `on: push`, `runs-on` and `steps` are filled in.
- `# file: PATH` starts another file, which is written as it is. Text before the first is the workflow `ci.yml`.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

from wflint.api import Facts, Rule, code
from wflint.engine import manual
from wflint.engine.checking import Checker, one_for_each_cause
from wflint.engine.redaction import Redactor
from wflint.project.repository import Repository
from wflint.project.settings import Settings
from wflint.static.structure.schema import check_schema, check_yaml

MAIN = ".github/workflows/ci.yml"


class Tried(NamedTuple):
    """`name` is such as `bad example 2`. `complaint` is None where the example came out as it should."""

    name: str
    complaint: str | None


def _has(text: str, key: str) -> bool:
    return re.search(rf"(?m)^{key}:", text) is not None


def wrap(text: str) -> str:
    """Steps or a job as a whole workflow."""
    if re.match(r"(#.*\n)*- ", text):
        text = "steps:\n" + textwrap.indent(text, "  ")
    if _has(text, "jobs") or _has(text, "runs"):
        return text if _has(text, "on") or _has(text, "runs") else "on: push\n" + text
    trigger = re.search(r"(?m)^on:.*\n(?: .*\n)*", text)
    job = text.replace(trigger[0], "") if trigger else text
    if not _has(job, "uses"):
        job = ("" if _has(job, "runs-on") else "runs-on: ubuntu-latest\n") + job
        job += "" if _has(job, "steps") else "steps:\n  - run: make\n"
    return (trigger[0] if trigger else "on: push\n") + "jobs:\n  test:\n" + textwrap.indent(job, "    ")


def example_files(text: str) -> dict[str, str]:
    """The text of each, by its path."""
    first, *rest = re.split(r"(?m)^# file: (\S+)\n", textwrap.dedent(text).lstrip("\n"))
    files = dict(zip(rest[::2], rest[1::2], strict=True))
    if first.strip():
        files["action.yml" if _has(first, "runs") else MAIN] = wrap(first)
    return files


def try_examples(rule: Rule, settings: Settings) -> Iterator[Tried]:
    """A bad example must get a finding from the rule, and a good one none."""
    counts: Counter[str] = Counter()
    for kind, _, text in manual.EXAMPLE.findall(manual.docstring(rule)):
        if kind != "fixed":
            counts[kind] += 1
            with TemporaryDirectory() as folder:
                files = example_files(manual.MARKER.sub("", text))
                complaint = _write(files, Path(folder)) or _complaint(rule, kind == "bad", Path(folder), settings)
            yield Tried(f"{kind} example {counts[kind]}", complaint)


def _write(files: dict[str, str], folder: Path) -> str | None:
    """What is wrong, if they cannot be written."""
    for name, text in files.items():
        parts = PurePosixPath(name).parts
        if re.search(r"^/|[\\:]", name) or any(part.lower().rstrip(". ") in ("", ".git") for part in parts):
            return f"names the file {code(name)}; give a path inside the repository"
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text.encode(errors="replace"))
        except (OSError, ValueError):
            return f"names the file {code(name)}, which cannot be written"
    return None


def _complaint(rule: Rule, is_bad: bool, folder: Path, settings: Settings) -> str | None:
    repository = Repository(folder)
    facts = Facts(repository, settings)
    facts.linted = list(map(repository.definition, repository.workflow_paths + repository.action_paths))
    if not facts.linted:
        return "holds no workflow and no action"
    checker = Checker(facts, [rule])
    try:
        checker.start_programs()
        results = [*map(checker.check, facts.linted), *checker.await_programs()]
    finally:
        facts.calls.remotes.close()
    mask, found = Redactor(facts.documents).mask, one_for_each_cause(results)
    if faults := [fault for result in results for fault in result.faults]:
        return f"could not be judged: {faults[0]}"
    if found:
        first = found[0]
        return None if is_bad else f"is reported at {code(mask(first.span.text))}: {mask(first.finding.message)}"
    # An example that GitHub would refuse may be passed for that reason alone.
    for definition in facts.linted:
        for problem in (*check_yaml(facts, definition), *check_schema(facts, definition)):
            return f"is no valid workflow or action: {mask(problem.message)}"
    return "is not reported" if is_bad else None
