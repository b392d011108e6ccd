"""One result in the user's cache, which is given back only while all that it was computed from still holds."""

import json
from collections.abc import Iterable
from typing import Any

from wflint import readings
from wflint.engine.cache import installation
from wflint.project.rereading import ask_disk_again, ask_git_again, is_for_git
from wflint.project.user_cache import UserCache
from wflint.readings import Reading, Readings, digest


def key_of(*parts: object) -> str:
    """A digest, so it can be stored whatever the parts hold."""
    return digest(ascii((installation.location(), parts)).encode())


class Entry:
    """It is JSON: the installation, the readings with digests of their answers, and the result."""

    def __init__(self, key: str, enabled: bool = True) -> None:
        self.key = key
        self.cache = UserCache("results", enabled)

    def keep(self, read: Readings, result: object, unmasked: Iterable[str] = ()) -> None:
        """Nothing is kept if there is a credential in the readings, or in the `unmasked` parts of the result."""
        from wflint.engine.redaction import without_credentials

        if not self.cache.enabled:
            return
        read.masks.append(without_credentials)
        read.check_for_credentials(unmasked)
        if read.is_sure and (state := installation.state()):
            parts: tuple[dict[Reading, str], dict[Reading, str]] = {}, {}
            for reading, answer in read.answers.items():
                parts[is_for_git(reading)][reading] = answer
            stored = [state, *([list(part), _digest(part)] for part in parts), result]
            # Escapes would join the two halves of a surrogate pair, which a report shows apart.
            text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
            self.cache.write(self.key, text.encode(errors="surrogatepass"))

    def recall(self) -> Any:
        """The result, or None. What it rests on counts as read."""
        if (stored := self.cache.read(self.key)) is None:
            return None
        try:
            state, (of_disk, disk_digest), (of_git, git_digest), result = json.loads(stored)
            with readings.recording():  # what only refutes the entry is no part of the run
                # Most edits show on disk, which spares starting git. Git then works while we look at our own files.
                if _digest(answers := ask_disk_again(list(map(tuple, of_disk)))) != disk_digest:
                    return None
                wait = ask_git_again(list(map(tuple, of_git)))
                is_same = installation.state() == state
                if _digest(from_git := wait()) != git_digest or not is_same:
                    return None
        except (ValueError, TypeError, LookupError):  # another version wrote it
            return None
        readings.adopt(Readings(answers | from_git))
        return result


def _digest(answers: dict[Reading, str]) -> str:
    return digest(ascii(sorted(answers.items())).encode())
