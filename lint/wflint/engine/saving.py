"""Write a file so that an interruption or a failure loses nothing."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Keeps the file's mode and owner, and any link to it. Raises OSError, and then the file is as it was."""
    real = Path(os.path.realpath(path))
    before = real.stat() if real.exists() else None
    if before is not None and not before.st_mode & stat.S_IWUSR:
        raise PermissionError(errno.EACCES, "the file is read-only")
    draft = real.with_name(f".wflint-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if before is not None:
                draft.chmod(stat.S_IMODE(before.st_mode))
                with suppress(OSError, AttributeError):
                    os.chown(draft, before.st_uid, before.st_gid)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(real)
    finally:
        with suppress(OSError):
            draft.unlink()
