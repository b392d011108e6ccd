"""One result in the user's cache, which is given back only while all that it was computed from still holds."""

import json
from hashlib import sha256
from typing import Any

from wflint.engine.cache import installation
from wflint.project.rereading import digest_of_readings, read_again
from wflint.project.user_cache import UserCache
from wflint.readings import Readings


def key_of(*parts: object) -> str:
    """A digest, so it can be stored whatever the parts hold."""
    return sha256(ascii((installation.location(), parts)).encode()).hexdigest()


class Entry:
    """It is JSON: the readings without their answers, one digest of the answers, the installation, and the result."""

    def __init__(self, key: str, enabled: bool = True) -> None:
        self.key = key
        self.cache = UserCache("results", enabled)

    def keep(self, readings: Readings, result: object) -> None:
        """The result must hold no credential. The readings are checked here."""
        from wflint.engine.redaction import without_credentials

        if not self.cache.enabled:
            return
        readings.masks.append(without_credentials)
        readings.check_for_credentials()
        if readings.is_sure and (state := installation.state()):
            stored = [state, list(readings.answers), digest_of_readings(readings.answers), result]
            self.cache.write(self.key, json.dumps(stored, separators=(",", ":")).encode())

    def recall(self) -> Any:
        """The result, or None."""
        if (stored := self.cache.read(self.key)) is None:
            return None
        try:
            state, readings, digest, result = json.loads(stored)
            digest_now = read_again(list(map(tuple, readings)))  # git works while the installation is looked at
            return result if (installation.state(), digest_now()) == (state, digest) and state else None
        except (ValueError, TypeError, LookupError):  # another version wrote it
            return None
