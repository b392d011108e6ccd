"""Tell apart the installations, and the states of one, that could give different results."""

import marshal
import os
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from wflint.engine import plugins
from wflint.readings import digest

_PACKAGES = ("wflint", "wflint_rules", "wflint_schemas")
# A file's time may move in steps of two seconds, so a younger file could change again and keep its time.
_SETTLED_BEFORE = time.time_ns() - 2_000_000_000


def location() -> list[str]:
    return [sys.executable, __file__]


@cache
def state() -> str | None:
    """A digest of Python's version, the other packages' versions, the plugins, and our own code and data.

    None where one of our files has only just been written, as this process may hold either version of it.
    """
    specs = map(find_spec, _PACKAGES)
    stamps = stamps_under([folder for spec in specs if spec for folder in spec.submodule_search_locations or ()])
    if stamps is None:
        return None
    switches = sorted(item for item in os.environ.items() if item[0].startswith("WFLINT_"))
    parts = sys.version, sys.flags.optimize, sys.getfilesystemencoding(), switches, _installed(), plugins.identity()
    return digest(repr(parts).encode() + stamps)


def stamps_under(folders: list[str], settled_before: int = _SETTLED_BEFORE) -> bytes | None:
    """The name, size and times of each file, as an editable install changes under one version. None if one is young."""
    stamps, times = list[str | int](), [0]
    try:
        while folders:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    if not entry.is_dir():
                        status = entry.stat()
                        # Unlike the other time, that of the last change of status cannot be set back.
                        times += status.st_ctime_ns, status.st_mtime_ns
                        stamps += entry.path, status.st_size
                    elif entry.name != "__pycache__":
                        folders.append(entry.path)
    except OSError:
        return None
    # Later versions of the format depend on which objects are shared.
    return marshal.dumps((stamps, times), 2) if max(times) < settled_before else None


def _installed() -> list[str]:
    """The metadata folders on the path, whose names hold the versions."""
    found = []
    for folder in sys.path:
        with suppress(OSError):
            names = os.listdir(folder)
            found += sorted(f"{folder}/{name}" for name in names if name.endswith((".dist-info", ".egg-info")))
    return found
