"""What the commands print: reports, and remarks on standard error."""

from pathlib import Path

from wflint.cli.streams import STANDARD_ERROR, is_terminal, write
from wflint.engine.redaction import without_credentials
from wflint.readings import variable
from wflint.report.inert import inert


def wants_colour(output: Path | None) -> bool:
    return output is None and is_terminal() and not variable("NO_COLOR") and variable("TERM") != "dumb"


def emit(text: str, output: Path | None = None, format: str = "text") -> None:
    """To standard output unless a file is named. A reader that has gone away is no error."""
    write(text, None if output is None else str(output), format)


def say(text: str) -> None:
    """To standard error."""
    write(without_credentials(text), None, STANDARD_ERROR)


def complain(text: str) -> None:
    say("".join(f"wflint: {inert(line)}\n" for line in text.split("\n")))
