"""Results kept between runs in the user's cache folder. A cache that is missing, damaged or read-only only misses."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from wflint.readings import digest

_DIGEST_SIZE = 32
# The entries fall into sixteen parts by the first digit of their names. Each has these limits, so that making room
# takes a look at a sixteenth of the files.
MAX_PART_BYTES = 4_000_000
MAX_PART_ENTRIES = 1000
# Opening must neither follow a link nor wait for the writer of a pipe.
_CAREFULLY = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK"))


def cache_folder() -> Path:
    if base := os.environ.get("XDG_CACHE_HOME"):
        return Path(base, "wflint")
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}.get(sys.platform, "~/.cache")
    return Path(os.path.expanduser(usual), "wflint")


class UserCache:
    """A key is hashed into a file name, so no key can name a path. Writes are atomic, so runs may overlap."""

    def __init__(self, name: str, enabled: bool = True) -> None:
        self.folder = cache_folder() / name
        self.enabled = enabled and self.folder.is_absolute() and not _is_in_a_repository(self.folder)
        self._parts: dict[str, dict[str, int]] = {}  # the sizes of the files, the oldest first

    def read(self, key: str, max_age: float | None = None) -> bytes | None:
        """`max_age` is in seconds."""
        if not self.enabled:
            return None
        name = _name(key)
        try:
            with open(self.folder / name, "rb", opener=lambda path, flags: os.open(path, flags | _CAREFULLY)) as stream:
                status = os.fstat(stream.fileno())
                if not _is_ours(status) or (max_age is not None and time.time() - status.st_mtime > max_age):
                    return None
                stored = stream.read(min(status.st_size, MAX_PART_BYTES)) or b""
        except OSError:
            return None
        data = stored[_DIGEST_SIZE:]
        return data if _digest(name, data) == stored[:_DIGEST_SIZE] else None

    def write(self, key: str, data: bytes) -> None:
        size = _DIGEST_SIZE + len(data)
        if not self.enabled or size > MAX_PART_BYTES:
            return
        name = _name(key)
        draft = self.folder / f"{name}.{os.urandom(8).hex()}"
        try:
            # Files of private repositories end up here.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._make_room(name, size)
            with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
                stream.write(_digest(name, data) + data)
            draft.replace(self.folder / name)
        except OSError:
            with suppress(OSError):
                draft.unlink()

    def _make_room(self, name: str, size: int) -> None:
        """Delete the entries of its part that were written longest ago, drafts of runs that were killed among them."""
        if name[0] not in self._parts:
            found = []
            for other in os.listdir(self.folder):
                if other[0] == name[0] and len(other.partition(".")[0]) == len(name):
                    with suppress(OSError):
                        status = os.lstat(os.path.join(self.folder, other))
                        found.append((status.st_mtime_ns, other, status.st_size))
            self._parts[name[0]] = {other: its_size for _, other, its_size in sorted(found)}
        sizes = self._parts[name[0]]
        sizes.pop(name, None)
        sizes[name] = size
        while len(sizes) > MAX_PART_ENTRIES or sum(sizes.values()) > MAX_PART_BYTES:
            del sizes[oldest := next(iter(sizes))]
            with suppress(OSError):
                (self.folder / oldest).unlink()


def _name(key: str) -> str:
    return digest(key.encode(errors="backslashreplace"))


def _digest(name: str, data: bytes) -> bytes:
    return bytes.fromhex(digest(name.encode() + data))


def _is_ours(status: os.stat_result) -> bool:
    """Whether no other user can have written the file."""
    return not hasattr(os, "geteuid") or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _is_in_a_repository(folder: Path) -> bool:
    """Such a folder may have come with a checkout. A home folder that only keeps its dotfiles in git does not count."""
    real = Path(os.path.realpath(folder))
    for each in {folder, *folder.parents, real, *real.parents}:
        if os.path.isdir(each / ".github/workflows") or (os.path.lexists(each / ".git") and not _is_home(each)):
            return True
    return False


def _is_home(folder: Path) -> bool:
    """By the system's list of users, as a CI job may point `HOME` at its checkout."""
    if sys.platform == "win32":
        return folder == Path.home()
    import pwd

    with suppress(KeyError):
        return os.path.realpath(folder) == os.path.realpath(pwd.getpwuid(os.geteuid()).pw_dir)
    return False
