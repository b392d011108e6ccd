"""Check one repository's files on several cores, by forking once they are parsed."""

import gc
import io
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from wflint import readings
from wflint.api import Action, Facts, Rule, Workflow
from wflint.engine.checking import Checker, Result
from wflint.project.gaps import Gaps
from wflint.project.repository import YAML_SUFFIXES
from wflint.source.file import SourceFile
from wflint.source.nodes import Document

# A share must be worth more than the fork and the pages that it copies.
_MIN_SHARE = 12_000  # characters
Definitions = list[Workflow | Action]
_Sent = tuple[list[Result], set[tuple[str, str]], Gaps, readings.Readings]


def check_all(checker: Checker, definitions: Definitions, jobs: int) -> list[Result]:
    facts = checker.facts
    size = sum(len(each.file.text) for each in definitions)
    # Fetching runs programs of its own, whose results the forks could not share.
    can_fork = sys.platform == "linux" and not facts.settings.is_online
    count = min(jobs, size // _MIN_SHARE) if can_fork else 1
    own, *others = _shares(checker, definitions, count) if count > 1 else [definitions]
    children = [(share, _fork(checker, share)) for share in others if share]
    results = {each: checker.check(each) for each in own}
    for share, child in children:
        received = _receive(checker, *child) if child else None
        results |= zip(share, received or map(checker.check, share), strict=True)
    _note_followed(facts, results.values())
    return [results[definition] for definition in definitions]


def _note_followed(facts: Facts, results: Iterable[Result]) -> None:
    """A child may have read files that this process has not. Their credentials must be masked too."""
    known = {document.file for document in facts.documents}
    for each in (each for result in results for each in result.found):
        for file in {
            each.span.file,
            *(label.span.file for label in (*each.finding.related, *each.finding.trail)),
        } - known:
            is_yaml = file.path.suffix in YAML_SUFFIXES
            facts.followed[file] = facts.repository.definition(file.path).document if is_yaml else Document(file)
            known.add(file)


def _shares(checker: Checker, definitions: Definitions, count: int) -> list[Definitions]:
    """Of about equal size. A workflow stays with those it calls where that fits, as they share their scenarios."""
    weights = {each: len(each.file.text) for each in definitions}
    limit = sum(weights.values()) / count
    shares: list[Definitions] = [[]]
    load = 0
    for definition in definitions:
        for each in (definition, *checker.facts.calls.used_by([definition])):
            if (weight := weights.pop(each, None)) is not None:
                if load + weight / 2 > limit * len(shares):
                    shares.append([])
                shares[-1].append(each)
                load += weight
    return shares


def _fork(checker: Checker, share: Definitions) -> tuple[int, int] | None:
    """The child and the pipe from it. None, like a child that fails, leaves the share to the parent."""
    import pickle

    class Sender(pickle.Pickler):
        def persistent_id(self, item: Any) -> Any:
            if type(item) is SourceFile:
                return id(item), item.path
            return item.id if type(item) is Rule else None

    gc.freeze()
    try:
        reading, writing = os.pipe()
        child = os.fork()
    except OSError:
        return None
    if child:
        os.close(writing)
        return child, reading
    try:
        os.close(reading)
        with readings.recording() as read:
            results = [checker.check(each) for each in share]
        with open(writing, "wb") as stream:
            Sender(stream).dump((results, checker.facts.repository.asked, checker.facts.gaps, read))
    finally:
        os._exit(0)


def _receive(checker: Checker, child: int, pipe: int) -> list[Result] | None:
    import pickle

    facts = checker.facts
    # What was read before the fork has the same address in the child.
    files = {id(file): file for file in [*(each.file for each in facts.repository.loaded), *facts.calls.foreign]}

    class Receiver(pickle.Unpickler):
        def persistent_load(self, reference: str | tuple[int, Path]) -> Any:
            if isinstance(reference, str):
                return checker.by_id[reference]
            address, path = reference
            known = files.get(address)
            return known if known and known.path == path else facts.repository.source(path)

    with open(pipe, "rb") as stream:
        data = stream.read()
    os.waitpid(child, 0)
    with suppress(pickle.UnpicklingError, EOFError):
        received: _Sent = Receiver(io.BytesIO(data)).load()
        results, asked, gaps, read = received
        readings.adopt(read)
        facts.gaps |= gaps
        facts.repository.asked |= asked
        return results
    return None
