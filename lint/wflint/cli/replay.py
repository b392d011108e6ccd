"""Answer a command line from the cache, before click or any analysis is imported, or run it and keep the answer."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from wflint.cli.streams import Write, is_terminal, write
from wflint.engine.cache.entry import Entry, key_of
from wflint.errors import UsageError
from wflint.readings import recording


class Answer(NamedTuple):
    """With `since`, it holds only for a change that touches nothing that `last_runs`, a root and a key each, read."""

    writes: Sequence[Write]
    code: int
    since: Sequence[Any] | None = None
    last_runs: Sequence[tuple[str, str]] = ()


_offered: list[Answer] | None = None


def is_wanted() -> bool:
    """Whether `offer` would be heard."""
    return _offered is not None


def offer(answer: Answer) -> None:
    """For the running command: nothing is kept unless it says that its readings settle this answer."""
    if _offered is not None:
        _offered.append(answer)


def cached(arguments: list[str], run: Callable[[], int]) -> int:
    """The exit code of `run`, which is called only if the cache has no answer."""
    global _offered
    if (entry := _entry(arguments)) is None:
        return run()
    if answer := _recall(entry):
        return _replay(answer)
    _offered = []
    with recording() as readings:
        code = run()
    if _offered and code != 2:
        entry.keep(readings, _offered[0], arguments)  # a report may repeat an argument
    return code


def _entry(arguments: list[str]) -> Entry | None:
    # click expands these on Windows, and completes a word if the variable is set.
    is_expanded = os.name == "nt" and any(mark in word for word in arguments for mark in "*?[~$%")
    if "--no-cache" in arguments or is_expanded or "_WFLINT_COMPLETE" in os.environ:
        return None
    try:
        entry = Entry(key_of(arguments, os.getcwd(), is_terminal()))
        folders = [os.path.realpath(word) for word in arguments if os.path.isdir(word)]
    except (OSError, ValueError):
        return None
    # A folder that is linted could bring its own cache, even if it is no repository.
    home = Path(os.path.realpath(entry.cache.folder))
    return entry if entry.cache.enabled and not any(map(home.is_relative_to, folders)) else None


def _recall(entry: Entry) -> Answer | None:
    if (stored := entry.recall()) is None:
        return None
    answer = Answer(*stored)
    if answer.since is None:
        return answer
    from wflint.engine.cache.untouched import is_untouched
    from wflint.project.change import Change, Since

    with suppress(Exception):  # the run will meet it too, and say it
        for root, key in answer.last_runs:
            with closing(Change(Path(root), Since(*answer.since))) as change:
                if not is_untouched(change, Entry(key)):
                    return None
        return answer
    return None


def _replay(answer: Answer) -> int:
    try:
        for each in answer.writes:
            write(*each)
    except UsageError as error:
        from wflint.cli.output import complain

        complain(str(error))
        return 2
    return answer.code
