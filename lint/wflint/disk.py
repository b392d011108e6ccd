"""Questions to the file system. Whatever can bear on a report asks them here, so that the cache knows of them."""

import os

from wflint.readings import noted, unsure

MAX_BYTES = 5_000_000
_USUAL_BYTES = 65_536  # a read allocates all that it asks for
Name = str | os.PathLike[str]


@noted
def is_file(path: Name) -> bool:
    return os.path.isfile(path)


@noted
def is_folder(path: Name) -> bool:
    return os.path.isdir(path)


@noted
def is_link(path: Name) -> bool:
    return os.path.islink(path)


@noted
def exists(path: Name) -> bool:
    """A link does, wherever it leads."""
    return os.path.lexists(path)


@noted
def has_executable_bit(path: Name) -> bool:
    """Raises OSError."""
    return bool(os.stat(path).st_mode & 0o100)


@noted
def real_path(path: Name) -> str:
    return os.path.realpath(path)


@noted
def with_home(path: Name) -> str:
    """With a leading `~` expanded."""
    return os.path.expanduser(path)


@noted
def names_in(folder: Name) -> list[str]:
    """Sorted. Empty where it is no folder, or cannot be read."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def is_stream(path: Name) -> bool:
    """Whether reading it may use it up, as with `--config <(...)`."""
    return os.fspath(path).startswith(("/dev/fd/", "/dev/stdin", "/proc/")) or (
        not os.path.isfile(path) and os.path.exists(path) and not os.path.isdir(path)
    )


@noted
def read_whole(path: Name) -> bytes:
    """Raises OSError."""
    if is_stream(path):
        unsure()
    with open(path, "rb") as stream:
        return stream.read()


@noted
def read(path: Name) -> bytes:
    """At most one byte more than `MAX_BYTES`. Raises OSError."""
    if is_stream(path):
        unsure()
    with open(path, "rb") as stream:
        data = stream.read(_USUAL_BYTES)
        return data + stream.read(MAX_BYTES + 1 - _USUAL_BYTES) if len(data) == _USUAL_BYTES else data
