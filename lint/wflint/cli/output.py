"""Write to the terminal and to files."""

import os
import sys
from pathlib import Path

from wflint.errors import UsageError
from wflint.report.inert import inert


def wants_colour(output: Path | None) -> bool:
    return (
        output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def emit(text: str, output: Path | None = None) -> None:
    """To standard output unless a file is named. A reader that has gone away is no error."""
    if output is not None:
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            output.write_text(text, encoding="utf-8", errors="replace", newline="\n")
        except OSError as error:
            raise UsageError(f"cannot write {output}: {error.strerror}") from None
        return
    try:
        sys.stdout.buffer.write(text.encode(sys.stdout.encoding, "replace"))
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(text: str) -> None:
    for line in text.split("\n"):
        print(f"wflint: {inert(line)}", file=sys.stderr)
